// The suite can fail: each broken storage is caught by the rule that it breaks.
#include <memory>
#include <ostream>
#include <string>

#include <gtest/gtest-spi.h>

#include <tarn/testing/conformance.hpp>

#include "flawed_storage.hpp"
#include "verdicts.hpp"

namespace tarn::test::rejecting {

using detail::conformance::Verdict;

struct Family {
  template <class T>
  using storage = Flawed<T>;
};
using Suspect = detail::conformance::StorageOf<Family, detail::conformance::Throwing>;

TARN_CONFORMANCE_SUITE_FOR(FlawlessConforms, Suspect);

Verdict verdict_with(Flaw chosen, std::string_view rule) {
  flaw = chosen;
  const Verdict verdict = verdict_on(detail::conformance::candidate<Suspect>(), rule);
  flaw = Flaw::none;
  Suspect::leaked.clear();
  return verdict;
}

struct Case {
  const char* name;
  Flaw flaw;
  const char* rule;
  const char* detail;  ///< part of the message

  friend std::ostream& operator<<(std::ostream& out, const Case& one) { return out << one.rule; }
};

#define FLAW(name) #name, Flaw::name

constexpr Case cases[]{
    {FLAW(set_ignores_a_second_value), "Rows.SetReplacesInPlace", "wrong value for row 2"},
    {FLAW(set_moves_the_row_to_the_end), "Rows.SetReplacesInPlace", "indices()[2]"},
    {FLAW(set_adds_the_index_first), "Exceptions.AFailedAppendChangesNothing", "threw"},
    {FLAW(set_trusts_the_index_to_fit), "Exceptions.AFailedAllocationChangesNothing",
     "wrong value"},
    {FLAW(set_takes_a_low_index_for_its_row), "Scale.CrossesEveryLayout", "wrong value"},
    {FLAW(set_keeps_16_bits_of_the_index), "Scale.TakesIndicesAcrossPages", "should be 69999"},
    {FLAW(set_wraps_at_8192_rows), "Scale.HoldsTenThousandRows", "row 0 of 10000"},
    {FLAW(set_throws_at_512_rows), "Scale.ShrinksAndGrowsAcrossPages", "something threw"},
    {FLAW(remove_keeps_the_order), "Rows.RemoveFillsTheGapWithTheLastRow", "indices()[1]"},
    {FLAW(remove_moves_only_the_index), "Rows.RemoveFillsTheGapWithTheLastRow", "wrong value"},
    {FLAW(remove_moves_only_the_index), "Ledger.DestroyTakesTheValue", "try_get is wrong"},
    {FLAW(remove_always_returns_true), "Rows.RemoveReportsAbsence", "returned true"},
    {FLAW(remove_reads_the_generation), "Rows.GenerationsAreIgnored", "returned false"},
    {FLAW(remove_keeps_the_value), "Lifetimes.RemoveReleasesTheValue", "20 values are alive"},
    {FLAW(remove_goes_wrong_right_after_a_swap), "Scale.AgreesWithAModel", "from seed"},
    {FLAW(swap_moves_only_the_indices), "Order.SwapRowsSwapsEntitiesAndValues", "swap_rows(0, 1)"},
    {FLAW(swap_moves_only_the_indices), "Ledger.SortsWithAnother", "sort_together"},
    {FLAW(swap_with_itself_loses_the_value), "Order.ARowSwapsWithItself", "swap_rows(1, 1)"},
    {FLAW(clear_keeps_the_indices), "Rows.ClearRemovesEveryRow", "has 20 rows"},
    {FLAW(clear_keeps_the_values), "Lifetimes.ClearReleasesEveryValue", "for 0 rows"},
    {FLAW(reads_share_one_buffer), "References.AreGoodTogether", "reference that was kept"},
    {FLAW(writes_go_to_a_copy), "References.AWriteReachesOneRow", "value_at(2)"},
    {FLAW(writes_go_to_a_copy), "Ledger.AQueryWrites", "writes in a query"},
    {FLAW(contains_is_its_own_and_wrong), "Derived.AbsenceIsReported", "contains is true"},
    {FLAW(sort_is_unstable), "Order.SortIsStable", "after sort"},
    {FLAW(destructor_leaks), "Lifetimes.EachValueIsDestroyedOnce", "outlived"},
};

#undef FLAW

class BrokenStorage : public ::testing::TestWithParam<Case> {};

TEST_P(BrokenStorage, IsCaughtByItsRule) {
  const Case& one = GetParam();
  const Verdict verdict = verdict_with(one.flaw, one.rule);
  EXPECT_EQ(verdict.kind, Verdict::Kind::broken);
  EXPECT_NE(verdict.message.find(one.detail), std::string::npos) << verdict.message;
  EXPECT_EQ(verdict_with(Flaw::none, one.rule).kind, Verdict::Kind::kept);
}

INSTANTIATE_TEST_SUITE_P(Each, BrokenStorage, ::testing::ValuesIn(cases), [](const auto& one) {
  return std::to_string(one.index) + '_' + one.param.name;
});

/// Asks for more alignment than the values have: a misaligned reference is undefined behaviour, so
/// no storage here may hand one out.
class Demanding final : public detail::conformance::Candidate {
 public:
  [[nodiscard]] detail::conformance::Facts facts() const override {
    detail::conformance::Facts facts = real().facts();
    facts.alignment = 256;
    return facts;
  }
  [[nodiscard]] std::unique_ptr<detail::conformance::Subject> make() const override {
    return real().make();
  }
  [[nodiscard]] bool holds(const void* value, int number) const override {
    return real().holds(value, number);
  }
  [[nodiscard]] bool alike(int a, int b) const override { return real().alike(a, b); }
  [[nodiscard]] const detail::conformance::LedgerCalls* ledger_calls() const override {
    return nullptr;
  }

 private:
  static const Candidate& real() { return detail::conformance::candidate<Suspect>(); }
};

TEST(ConformanceFailure, ComesFromAMisalignedValue) {
  EXPECT_NE(verdict_on(Demanding(), "Rows.SetAppendsARow").message.find("misaligned"),
            std::string::npos);
}

TEST(ConformanceFailure, FailsTheTestAndNamesTheStorageAndTheRule) {
  const Verdict verdict =
      verdict_with(Flaw::remove_keeps_the_order, "Rows.RemoveFillsTheGapWithTheLastRow");
  EXPECT_TRUE(verdict.message.starts_with("tarn::test::Flawed<"));
  EXPECT_NONFATAL_FAILURE(detail::conformance::report({"Suite", __FILE__, __LINE__}, verdict),
                          "breaks the rule that remove moves the last row into the gap:\n"
                          "after remove(7924v0), indices()[1] is 15843 and should be 55438");
}

}  // namespace tarn::test::rejecting
