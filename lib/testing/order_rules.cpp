// The calls that reorder rows.
#include <array>
#include <vector>

#include <tarn/testing/dice.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

void swap_rows_swaps_both(Trial& trial) {
  trial.fill(4);
  for (std::size_t a = 0; a < 4; ++a) {
    for (const std::size_t step : {1U, 2U, 3U}) {
      trial.swap_rows(a, (a + step) % 4);
      trial.verify();
    }
  }
}

void a_row_swaps_with_itself(Trial& trial) {
  trial.fill(3);
  trial.swap_rows(1, 1);
  trial.verify();
}

void swap_order_goes_by_entity(Trial& trial) {
  trial.fill(4);
  trial.note("swap_order");
  trial.storage().swap_order(trial.entity(3), trial.entity(1));
  trial.expect_swapped(3, 1);
  trial.verify();
  require_error(ErrorCode::missing, "swap_order with an absent entity",
                [&] { trial.storage().swap_order(trial.entity(0), trial.entity(9)); });
  trial.verify();
}

void permute_gathers(Trial& trial) {
  Dice dice(1);
  for (const std::size_t rows : {0U, 1U, 3U, 50U}) {
    trial.fill(rows);
    trial.permute(dice.shuffled(rows));
    trial.verify();
  }
  require_error(ErrorCode::invalid_argument, "permute with too few rows",
                [&] { trial.storage().permute({1, 0}); });
  trial.verify();
}

void sort_is_stable(Trial& trial) {
  constexpr int kinds = 5;
  Dice dice(2);
  for (std::size_t n = 0; n < 40; ++n) trial.set(trial.entity(n), dice.number(kinds));
  trial.verify();

  // The value type need not be ordered, so a value ranks as the first number that makes it.
  const auto rank = [&](const void* value) {
    int number = 0;
    while (number < kinds && !trial.candidate().holds(value, number)) ++number;
    return number;
  };
  const auto less = [&](const void* a, const void* b) { return rank(a) < rank(b); };
  std::vector<std::uint32_t> order;
  for (int kind = 0; kind < kinds; ++kind) {
    for (std::uint32_t row = 0; row < trial.rows().size(); ++row) {
      if (rank(trial.storage().value_at(row, Access::as_const)) == kind) order.push_back(row);
    }
  }

  trial.note("sort");
  trial.storage().sort(less);
  trial.expect_order(order);
  trial.verify();
}

constexpr std::array order_table{
    Rule{"SwapRowsSwapsEntitiesAndValues", "swap_rows exchanges both the entities and the values",
         swap_rows_swaps_both},
    Rule{"ARowSwapsWithItself", "swap_rows of a row with itself changes nothing",
         a_row_swaps_with_itself},
    Rule{"SwapOrderGoesByEntity", "swap_order exchanges the rows of two entities",
         swap_order_goes_by_entity},
    Rule{"PermuteGathers", "permute puts in row i what was in row order[i]", permute_gathers},
    Rule{"SortIsStable", "sort orders the rows by value, and equal values keep their order",
         sort_is_stable},
};

}  // namespace

std::span<const Rule> order_rules() { return order_table; }

}  // namespace tarn::detail::conformance
