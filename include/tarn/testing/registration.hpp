// Turns the conformance rules into GoogleTest tests.
#pragma once

#include <string_view>

#include <tarn/testing/candidate.hpp>
#include <tarn/testing/rules.hpp>

namespace tarn::detail::conformance {

/// Where one of the macros was used.
struct Suite {
  std::string_view name;
  const char* file;
  int line;
};

/// `type` labels one of a template's value types; it is empty in a suite for one storage.
void register_rules(const Suite& suite, std::string_view type, const Candidate& candidate);
/// Adds one test that does not apply, so that a type which was left out shows.
void register_refusal(const Suite& suite, std::string_view type, std::string_view reason);

/// Ends the running test as `verdict` says. GoogleTest has no result for "does not apply", so that
/// is a skip whose message starts with those words, by which count_tests.py tells it from others.
void report(const Suite& suite, const Verdict& verdict);

}  // namespace tarn::detail::conformance
