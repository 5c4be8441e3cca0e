// The rules of the conformance suite, apart from any test framework.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <tarn/testing/candidate.hpp>

namespace tarn::detail::conformance {

class Trial;

struct Rule {
  std::string_view name;
  std::string_view statement;  ///< ends the sentence "It breaks the rule that ..."
  void (*run)(Trial& trial);
};

/// The rules about one thing. Each concern becomes one test suite per value type.
struct Concern {
  std::string_view name;
  std::span<const Rule> rules;
  bool needs_counted_values = false;
};

[[nodiscard]] std::span<const Concern> concerns();

struct Verdict {
  enum class Kind : std::uint8_t { kept, not_applicable, broken };

  Kind kind;
  std::string message;  ///< why it does not apply, or what broke
};

/// Tries one rule on a new storage, and stops at the first thing that is wrong.
[[nodiscard]] Verdict check(const Candidate& candidate, const Rule& rule);

}  // namespace tarn::detail::conformance
