// The calls that `StorageBase` derives, which a storage may replace with its own.
#include <array>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

constexpr std::string_view cannot_pop = "the values can be neither moved out nor copied";

void lookups_agree(Trial& trial) {
  Subject& storage = trial.storage();
  require(storage.empty(), "empty() is false for a new storage");
  trial.fill(9);
  trial.remove(trial.entity(2));
  require(storage.size() == 8 && !storage.empty(), "size() or empty() disagrees with indices()");
  for (std::size_t row = 0; row < trial.rows().size(); ++row) {
    const Entity entity(trial.rows()[row].entity.index(), 3);
    require(storage.contains(entity), "contains is false for an entity with a value");
    for (const Access access : {Access::as_const, Access::as_mutable}) {
      const Lookups found = storage.look_up(entity, row, access);
      trial.verify_value(found.get, row, "get");
      trial.verify_value(found.try_get, row, "try_get");
      trial.verify_value(found.by_entity, row, "operator[](Entity)");
      trial.verify_value(found.by_row, row, "operator[](row)");
    }
  }
}

void absence_is_reported(Trial& trial) {
  Subject& storage = trial.storage();
  trial.fill(3);
  trial.remove(trial.entity(1));
  for (const Entity absent : {trial.entity(1), trial.entity(7), Entity{}}) {
    require(!storage.contains(absent), "contains is true for an entity with no value");
    require(storage.try_get(absent) == nullptr, "try_get is not null for an entity with no value");
    for (const Access access : {Access::as_const, Access::as_mutable}) {
      require_error(ErrorCode::missing, "get of an entity with no value",
                    [&] { static_cast<void>(storage.look_up(absent, 0, access)); });
    }
  }
  trial.verify();
}

void iteration_goes_row_by_row(Trial& trial) {
  for (const std::size_t rows : {0U, 1U, 40U}) {
    trial.fill(rows);
    for (const Access access : {Access::as_const, Access::as_mutable}) {
      std::size_t row = 0;
      trial.storage().iterate(access, [&](const void* value) {
        require(row < rows, "iteration goes past the last row");
        trial.verify_value(value, row++, "iteration");
      });
      require(row == rows, "iteration stops before the last row");
    }
  }
}

void pop_returns_the_value(Trial& trial) {
  applies_if(trial.facts().pops, cannot_pop);
  trial.fill(4);
  const Entity entity = trial.entity(1);
  trial.note("pop(" + to_string(entity) + ")");
  trial.storage().pop(entity, [&](const void* value) { trial.verify_value(value, 1, "pop"); });
  trial.expect_removed(entity);
  trial.verify();
  require_error(ErrorCode::missing, "pop of an entity with no value",
                [&] { trial.storage().pop(entity, [](const void* /*value*/) {}); });
}

void pop_takes_the_last_row(Trial& trial) {
  applies_if(trial.facts().pops, cannot_pop);
  trial.fill(3);
  trial.note("pop()");
  const auto is_last = [&](Entity entity, const void* value) {
    require(!trial.rows().empty(), "pop() of an empty storage returned a row");
    require(entity == trial.rows().back().entity, "pop() did not return the last row's entity");
    trial.verify_value(value, trial.rows().size() - 1, "pop");
  };
  while (!trial.rows().empty()) {
    trial.storage().pop_last(is_last);
    trial.expect_removed(trial.rows().back().entity);
    trial.verify();
  }
  require_error(ErrorCode::out_of_range, "pop() of an empty storage",
                [&] { trial.storage().pop_last(is_last); });
}

void equality_ignores_order(Trial& trial) {
  applies_if(trial.facts().has_equality, "the value type has no operator==");
  Trial other(trial.candidate());
  const auto equal = [&] { return trial.storage().equals(other.storage()); };
  trial.fill(4);
  other.fill(4);
  other.swap_rows(0, 3);
  require(equal(), "the same rows in another order compare unequal");

  const Row row = trial.rows()[1];
  other.set(row.entity, row.number + 1);
  require(equal() == trial.candidate().alike(row.number, row.number + 1),
          "== disagrees with the values");
  other.remove(row.entity);
  require(!equal(), "storages of different sizes compare equal");
  other.set(trial.entity(9), row.number);
  require(!equal(), "storages with different entities compare equal");
}

void shrinking_keeps_the_rows(Trial& trial) {
  trial.fill(60);
  for (std::size_t n = 0; n < 55; ++n) trial.remove(trial.entity(n));
  trial.note("shrink_to_fit()");
  trial.storage().shrink_to_fit();
  trial.verify();
  trial.storage().validate();
  trial.fill(60);
}

constexpr std::array derived_table{
    Rule{"LookupsAgree", "every look-up gives the entity's value", lookups_agree},
    Rule{"AbsenceIsReported", "for an absent entity, try_get gives null and get throws",
         absence_is_reported},
    Rule{"IterationGoesRowByRow", "begin and end walk the values in row order",
         iteration_goes_row_by_row},
    Rule{"PopReturnsTheValue", "pop(e) removes as remove does, and returns the value",
         pop_returns_the_value},
    Rule{"PopTakesTheLastRow", "pop() removes and returns the last row", pop_takes_the_last_row},
    Rule{"EqualityIgnoresOrder", "== asks for the same entities with equal values, in any order",
         equality_ignores_order},
    Rule{"ShrinkingKeepsTheRows", "shrink_to_fit changes no row", shrinking_keeps_the_rows},
};

}  // namespace

std::span<const Rule> derived_rules() { return derived_table; }

}  // namespace tarn::detail::conformance
