#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <tarn/testing/rules.hpp>

namespace tarn::test {

/// Tries the rule named "Concern.Rule".
inline detail::conformance::Verdict verdict_on(const detail::conformance::Candidate& candidate,
                                               std::string_view name) {
  for (const detail::conformance::Concern& concern : detail::conformance::concerns()) {
    for (const detail::conformance::Rule& rule : concern.rules) {
      if (name == std::string(concern.name) + '.' + std::string(rule.name)) {
        return detail::conformance::check(candidate, rule);
      }
    }
  }
  throw std::invalid_argument("there is no rule " + std::string(name));
}

}  // namespace tarn::test
