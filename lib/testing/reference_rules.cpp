// What `value_at` and `indices` hand out, which queries hold on to.
#include <array>
#include <vector>

#include <tarn/storage/sparse_int_set.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

void references_are_good_together(Trial& trial) {
  trial.fill(20);
  for (const Access access : {Access::as_const, Access::as_mutable}) {
    std::vector<const void*> values(trial.rows().size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = trial.storage().value_at(row, access);
    }
    trial.note("value_at of every row");
    for (std::size_t row = 0; row < values.size(); ++row) {
      trial.verify_value(values[row], row, "the reference that was kept");
    }
  }
}

void a_write_reaches_one_row(Trial& trial) {
  applies_if(trial.facts().assignable, "the values cannot be assigned through value_at");
  const int number = trial.fresh_number();
  for (std::size_t n = 0; n < 5; ++n) trial.set(trial.entity(n), number);
  for (const std::size_t row : {2U, 0U, 4U}) {
    trial.assign(row);
    trial.verify();
  }
}

void indices_is_one_set(Trial& trial) {
  const SparseIntSet* indices = &trial.storage().indices();
  const auto still_there = [&] {
    if (&trial.storage().indices() == indices) return;
    fail({"after ", trial.last_call(), ", indices() is another object"});
  };
  trial.fill(40);
  still_there();
  trial.remove(trial.entity(3));
  still_there();
  trial.swap_rows(0, 1);
  still_there();
  trial.clear();
  still_there();
}

constexpr std::array reference_table{
    Rule{"AreGoodTogether", "a reference from value_at lasts until the storage changes",
         references_are_good_together},
    Rule{"AWriteReachesOneRow", "a write through value_at changes that row and no other",
         a_write_reaches_one_row},
    Rule{"IndicesIsOneSet", "indices() is the same object for the life of the storage",
         indices_is_one_set},
};

}  // namespace

std::span<const Rule> reference_rules() { return reference_table; }

}  // namespace tarn::detail::conformance
