// Many rows, far-apart indices, and long random runs.
#include <array>

#include <tarn/testing/dice.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

void holds_ten_thousand_rows(Trial& trial) {
  const std::size_t rows = trial.at_most(10'000);
  trial.fill(rows);
  Dice dice(3);
  for (std::size_t n = 0; n < rows / 20; ++n) {
    trial.swap_rows(n, dice.below(rows));
    trial.set(trial.entity(dice.below(rows)));
  }
  for (std::size_t n = 0; n < rows; n += 2) trial.remove(trial.entity(n));
  trial.verify();
  trial.storage().validate();
  trial.clear();
  trial.fill(3);
}

void takes_indices_across_pages(Trial& trial) {
  const std::uint32_t limit = trial.facts().index_limit;
  trial.set(Entity(limit - 1));
  for (std::uint32_t edge = 1; edge < limit; edge *= 2) {
    trial.set(Entity(edge));
    trial.set(Entity(edge - 1));
    trial.verify();
  }
  for (std::uint32_t edge = 1; edge < limit; edge *= 2) {
    trial.remove(Entity(edge - 1));
    trial.verify();
  }
}

void shrinks_and_grows_across_pages(Trial& trial) {
  for (std::size_t edge = 16; edge + 2 <= trial.at_most(1100); edge *= 2) {
    for (std::size_t n = trial.rows().size(); n < edge + 2; ++n) trial.set(trial.entity(n));
    for (std::size_t n = 0; n < 4; ++n) trial.remove(trial.entity(n));
    for (std::size_t n = 0; n < 4; ++n) trial.set(trial.entity(n));
    trial.verify();
  }
}

void make_random_call(Trial& trial, Dice& dice) {
  const Entity entity = trial.entity(dice.below(24));
  const std::size_t rows = trial.rows().size();
  const std::uint32_t kind = rows == 0 ? 0 : dice.below(100);
  if (kind < 30) {
    trial.set(entity);
  } else if (kind < 40) {
    trial.set(entity, trial.rows()[dice.below(rows)].number);
  } else if (kind < 50 && trial.facts().emplaces) {
    trial.emplace(entity);
  } else if (kind < 60 && trial.facts().assignable) {
    trial.assign(dice.below(rows));
  } else if (kind < 82) {
    trial.remove(entity);
  } else if (kind < 95) {
    const std::size_t first = dice.below(rows);
    trial.swap_rows(first, dice.below(rows));
  } else if (kind < 99) {
    trial.permute(dice.shuffled(rows));
  } else {
    trial.clear();
  }
}

void agrees_with_a_model(Trial& trial) {
  constexpr int seed = 4;
  Dice dice(seed);
  for (int step = 1; step <= 1000; ++step) {
    make_random_call(trial, dice);
    trial.note(trial.last_call() + ", step " + std::to_string(step) + " from seed " +
               std::to_string(seed));
    trial.verify();
  }
  trial.storage().validate();
}

constexpr std::array scale_table{
    Rule{"HoldsTenThousandRows", "the rules hold at 10,000 rows", holds_ten_thousand_rows},
    Rule{"TakesIndicesAcrossPages", "an index may be on either side of any power of two",
         takes_indices_across_pages},
    Rule{"ShrinksAndGrowsAcrossPages",
         "the number of rows may cross a power of two in either direction",
         shrinks_and_grows_across_pages},
    Rule{"CrossesEveryLayout", "rows may be in the order of their indices, leave it and return",
         crosses_every_layout},
    Rule{"AgreesWithAModel", "any sequence of calls leaves the rows that a plain list would have",
         agrees_with_a_model},
};

}  // namespace

std::span<const Rule> scale_rules() { return scale_table; }

}  // namespace tarn::detail::conformance
