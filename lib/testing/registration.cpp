#include <functional>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include <tarn/testing/registration.hpp>

namespace tarn::detail::conformance {
namespace {

class RuleTest : public ::testing::Test {
 public:
  RuleTest(const Suite& suite, std::function<Verdict()> judge)
      : suite_(suite), judge_(std::move(judge)) {}

 private:
  void TestBody() override { report(suite_, judge_()); }

  Suite suite_;
  std::function<Verdict()> judge_;
};

void add_test(const Suite& suite, std::string_view concern, std::string_view type,
              std::string_view name, const std::function<Verdict()>& judge) {
  std::string group = std::string(suite.name) + '/' + std::string(concern);
  if (!type.empty()) group += '/' + std::string(type);
  const std::string type_param(type);
  ::testing::RegisterTest(group.c_str(), std::string(name).c_str(),
                          type.empty() ? nullptr : type_param.c_str(), nullptr, suite.file,
                          suite.line, [suite, judge] { return new RuleTest(suite, judge); });
}

}  // namespace

void report(const Suite& suite, const Verdict& verdict) {
  if (verdict.kind == Verdict::Kind::not_applicable)
    GTEST_SKIP() << "Does not apply: " << verdict.message;
  if (verdict.kind == Verdict::Kind::broken)
    ADD_FAILURE_AT(suite.file, suite.line) << verdict.message;
}

void register_rules(const Suite& suite, std::string_view type, const Candidate& candidate) {
  for (const Concern& concern : concerns()) {
    const bool left_to_another_type =
        concern.needs_counted_values && !candidate.facts().counted && !type.empty();
    if (left_to_another_type) continue;
    for (const Rule& rule : concern.rules) {
      add_test(suite, concern.name, type, rule.name,
               [&candidate, &rule] { return check(candidate, rule); });
    }
  }
}

void register_refusal(const Suite& suite, std::string_view type, std::string_view reason) {
  add_test(suite, "Types", type, "IsAccepted", [message = std::string(reason)] {
    return Verdict{.kind = Verdict::Kind::not_applicable, .message = message};
  });
}

}  // namespace tarn::detail::conformance
