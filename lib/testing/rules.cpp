#include <array>
#include <exception>

#include <tarn/testing/rules.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

Verdict run(const Candidate& candidate, const Rule& rule) {
  try {
    Trial trial(candidate);
    try {
      rule.run(trial);
    } catch (const std::exception& error) {
      fail({"in or after ", trial.last_call(), ", something threw: ", error.what()});
    }
  } catch (const Verdict& verdict) {
    return verdict;
  }
  return {.kind = Verdict::Kind::kept, .message = {}};
}

}  // namespace

std::span<const Concern> concerns() {
  static const std::array all{
      Concern{.name = "Rows", .rules = row_rules()},
      Concern{.name = "References", .rules = reference_rules()},
      Concern{.name = "Order", .rules = order_rules()},
      Concern{.name = "Derived", .rules = derived_rules()},
      Concern{.name = "Scale", .rules = scale_rules()},
      Concern{.name = "Lifetimes", .rules = lifetime_rules(), .needs_counted_values = true},
      Concern{.name = "Exceptions", .rules = exception_rules(), .needs_counted_values = true},
      Concern{.name = "Ledger", .rules = ledger_rules()},
  };
  return all;
}

Verdict check(const Candidate& candidate, const Rule& rule) {
  if (!candidate.alike(1, 1)) {
    return {.kind = Verdict::Kind::broken,
            .message =
                "No rule can be tried: two values made from one number are not equal. Give "
                "the type an operator== that looks through its pointers, or fix make_value."};
  }
  Verdict verdict = run(candidate, rule);
  if (verdict.kind == Verdict::Kind::broken) {
    verdict.message = std::string(candidate.facts().name) + "\nbreaks the rule that " +
                      std::string(rule.statement) + ":\n" + verdict.message;
  }
  return verdict;
}

}  // namespace tarn::detail::conformance
