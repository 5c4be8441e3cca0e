// The primitives that add and remove rows.
#include <array>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

void starts_empty(Trial& trial) { trial.verify(); }

void set_appends(Trial& trial) {
  for (std::size_t n = 0; n < 20; ++n) {
    trial.set(trial.entity(n));
    trial.verify();
  }
}

void set_replaces(Trial& trial) {
  trial.fill(5);
  for (const std::size_t n : {2U, 0U, 4U, 2U}) {
    trial.set(trial.entity(n));
    trial.verify();
  }
}

void emplace_acts_as_set(Trial& trial) {
  applies_if(trial.facts().emplaces, "the storage has no emplace beside set");
  for (std::size_t n = 0; n < 40; ++n) {
    trial.emplace(trial.entity(n % 20));
    trial.verify();
  }
}

/// Every size up to 33 is met, so the storage is at full capacity in some of these calls.
void copy_within(Trial& trial, std::string_view verb, void (Subject::*write)(Entity, Entity)) {
  applies_if(trial.facts().copyable, "the value type cannot be copied");
  trial.fill(2);
  for (std::size_t n = 2; n <= 33; ++n) {
    const Row from = trial.rows()[n % 2];
    for (const Entity entity : {trial.entity(n), from.entity}) {
      trial.note(std::string(verb) + '(' + to_string(entity) + ", get(" + to_string(from.entity) +
                 "))");
      (trial.storage().*write)(entity, from.entity);
      trial.expect_set(entity, from.number);
      trial.verify();
    }
  }
}

void set_copies_from_the_storage(Trial& trial) { copy_within(trial, "set", &Subject::set_from); }

void emplace_copies_from_the_storage(Trial& trial) {
  applies_if(trial.facts().emplaces, "the storage has no emplace beside set");
  copy_within(trial, "emplace", &Subject::emplace_from);
}

void equal_values_stay_apart(Trial& trial) {
  const int number = trial.fresh_number();
  for (std::size_t n = 0; n < 4; ++n) trial.set(trial.entity(n), number);
  trial.set(trial.entity(1));
  trial.verify();
  trial.remove(trial.entity(0));
  trial.verify();
}

void generations_are_ignored(Trial& trial) {
  trial.fill(3);
  const std::uint32_t index = trial.entity(1).index();
  trial.set(Entity(index, 7));
  trial.verify();
  trial.remove(Entity(index, 9));
  trial.verify();
}

void remove_fills_the_gap(Trial& trial) {
  trial.fill(8);
  for (const std::size_t row : {1U, 0U, 4U, 2U}) {
    trial.remove(trial.rows()[row].entity);
    trial.verify();
  }
}

void remove_takes_the_last_row(Trial& trial) {
  trial.fill(3);
  while (!trial.rows().empty()) {
    trial.remove(trial.rows().back().entity);
    trial.verify();
  }
}

void remove_reports_absence(Trial& trial) {
  trial.remove(trial.entity(0));
  trial.fill(3);
  for (const std::size_t n : {9U, 1U, 1U}) {
    trial.remove(trial.entity(n));
    trial.verify();
  }
}

void removed_entities_return(Trial& trial) {
  trial.fill(4);
  for (const std::size_t n : {0U, 0U, 2U, 3U}) {
    trial.remove(trial.entity(n));
    trial.set(trial.entity(n));
    trial.verify();
  }
}

void clear_removes_every_row(Trial& trial) {
  for (const std::size_t rows : {0U, 20U, 5U, 30U}) {
    trial.fill(rows);
    trial.clear();
    trial.verify();
  }
}

void storages_are_independent(Trial& trial) {
  trial.fill(4);
  Trial other(trial.candidate());
  other.verify();
  other.set(other.entity(2), trial.fresh_number());
  other.verify();
  other.clear();
  trial.note("changes to another storage");
  trial.verify();
}

constexpr std::array row_table{
    Rule{"StartsEmpty", "a new storage has no rows", starts_empty},
    Rule{"SetAppendsARow", "set appends a row for an entity that has none", set_appends},
    Rule{"SetReplacesInPlace", "set replaces a value and keeps its row", set_replaces},
    Rule{"SetCopiesFromTheStorage", "the value given to set may be one of the storage's own",
         set_copies_from_the_storage},
    Rule{"EmplaceActsAsSet", "emplace appends or replaces as set does", emplace_acts_as_set},
    Rule{"EmplaceCopiesFromTheStorage",
         "the argument of emplace may be one of the storage's own values",
         emplace_copies_from_the_storage},
    Rule{"EqualValuesStayApart", "a write to one entity leaves those with an equal value alone",
         equal_values_stay_apart},
    Rule{"GenerationsAreIgnored", "a storage reads only the index of an entity",
         generations_are_ignored},
    Rule{"RemoveFillsTheGapWithTheLastRow", "remove moves the last row into the gap",
         remove_fills_the_gap},
    Rule{"RemoveTakesTheLastRow", "remove can take the last row, and the only one",
         remove_takes_the_last_row},
    Rule{"RemoveReportsAbsence", "remove of an absent entity returns false and changes nothing",
         remove_reports_absence},
    Rule{"RemovedEntitiesReturn", "a removed entity can be set again, and gets a new row",
         removed_entities_return},
    Rule{"ClearRemovesEveryRow", "clear leaves the storage empty and usable",
         clear_removes_every_row},
    Rule{"StoragesAreIndependent", "two storages share no rows", storages_are_independent},
};

}  // namespace

std::span<const Rule> row_rules() { return row_table; }

}  // namespace tarn::detail::conformance
