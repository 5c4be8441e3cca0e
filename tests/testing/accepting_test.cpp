// The suite passes correct storages that are unlike ours, and says what it left out.
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tarn/testing/conformance.hpp>

#include "verdicts.hpp"

namespace tarn::test::accepting {

/// Read-only, needs an argument, can be neither copied nor moved, and takes few types.
template <class T>
  requires(std::is_move_constructible_v<T> && !std::is_copy_constructible_v<T>)
class Sealed : public StorageBase<Sealed<T>, T> {
 public:
  explicit Sealed(std::size_t rows) { indices_.reserve(rows); }
  Sealed(const Sealed&) = delete;
  Sealed& operator=(const Sealed&) = delete;
  ~Sealed() = default;

  [[nodiscard]] const SparseIntSet& indices() const { return indices_; }
  [[nodiscard]] const T& value_at(std::size_t row) const { return *boxes_.at(indices_[row]); }
  void set(Entity entity, T value) {
    boxes_[entity.index()] = std::make_unique<T>(std::move(value));
    indices_.insert(entity.index());
  }
  bool remove(Entity entity) {
    boxes_.erase(entity.index());
    return indices_.erase(entity.index());
  }
  void swap_rows(std::size_t a, std::size_t b) { indices_.swap_rows(a, b); }
  void clear() {
    indices_ = {};
    boxes_.clear();
  }

 private:
  SparseIntSet indices_;
  std::map<std::uint32_t, std::unique_ptr<T>> boxes_;
};

/// Its `==` compares the pointers, so no two are equal.
struct Pointing {
  std::unique_ptr<int> target;
  explicit Pointing(int number) : target(std::make_unique<int>(number)) {}
  bool operator==(const Pointing&) const = default;
};

}  // namespace tarn::test::accepting

template <class T>
struct tarn::conformance_traits<tarn::test::accepting::Sealed<T>> {
  static test::accepting::Sealed<T> make_storage() { return test::accepting::Sealed<T>(8); }
};

namespace tarn::test::accepting {

using Kind = detail::conformance::Verdict::Kind;

TARN_CONFORMANCE_SUITE(SealedConforms, Sealed);

bool has_suite(std::string_view name) {
  const auto& all = *::testing::UnitTest::GetInstance();
  for (int at = 0; at < all.total_test_suite_count(); ++at) {
    if (all.GetTestSuite(at)->name() == name) return true;
  }
  return false;
}

TEST(ConformanceCoverage, RunsTheTypesThatATemplateAcceptsAndListsTheOthers) {
  EXPECT_TRUE(has_suite("SealedConforms/Rows/MoveOnly"));
  EXPECT_TRUE(has_suite("SealedConforms/Ledger/MoveOnly"));
  EXPECT_FALSE(has_suite("SealedConforms/Rows/Plain"));
  EXPECT_TRUE(has_suite("SealedConforms/Types/Plain"));
  EXPECT_TRUE(has_suite("SealedConforms/Types/Immovable"));
}

TEST(ConformanceCoverage, LeavesOutOfOurStoragesOnlyWhatTheyCannotHold) {
  for (const std::string suite : {"DenseConforms", "StableConforms", "PooledConforms"}) {
    for (const char* type : {"Plain", "Text", "Empty", "MoveOnly", "NoDefault", "OverAligned"}) {
      EXPECT_TRUE(has_suite(suite + "/Rows/" + type)) << suite << ' ' << type;
    }
    EXPECT_TRUE(has_suite(suite + "/Exceptions/Throwing")) << suite;
    EXPECT_EQ(has_suite(suite + "/Rows/Immovable"), suite == "StableConforms") << suite;
  }
}

TEST(ConformanceCoverage, RunsTheLedgerRulesOnATemplateWithNoBindingFromItsAuthor) {
  using Bound = detail::conformance::StorageOf<SealedConformsFamily, detail::conformance::MoveOnly>;
  EXPECT_EQ(verdict_on(detail::conformance::candidate<Bound>(), "Ledger.AQueryJoins").kind,
            Kind::kept);
}

TEST(ConformanceCoverage, SaysHowToBindAValueTypeThatALedgerKeepsElsewhere) {
  const auto verdict =
      verdict_on(detail::conformance::candidate<PooledComponent<bool>>(), "Ledger.AQueryJoins");
  EXPECT_EQ(verdict.kind, Kind::not_applicable);
  EXPECT_NE(verdict.message.find("tarn_storage"), std::string::npos);
}

TEST(ConformanceCoverage, BlamesTheValuesWhenTheyCannotBeCompared) {
  const auto verdict =
      verdict_on(detail::conformance::candidate<Sealed<Pointing>>(), "Rows.StartsEmpty");
  EXPECT_EQ(verdict.kind, Kind::broken);
  EXPECT_NE(verdict.message.find("operator=="), std::string::npos);
}

}  // namespace tarn::test::accepting
