// When values are destroyed, and what is left when one throws. These rules need `Throwing` values.
#include <array>

#include <tarn/testing/fuse.hpp>
#include <tarn/testing/values.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

void need_counted_values(const Trial& trial) {
  applies_if(trial.facts().counted,
             "this rule needs values that count themselves and can throw; TARN_CONFORMANCE_SUITE "
             "runs it on a template, with such a type");
}

/// Spare values that are default-constructed or moved from own nothing, and may stay.
void leaves_no_old_values(Trial& trial, FunctionRef<void()> change) {
  need_counted_values(trial);
  const std::ptrdiff_t before = census.numbered;
  trial.fill(20);
  change();
  const std::ptrdiff_t kept = census.numbered - before;
  if (kept == std::ssize(trial.rows())) return;
  fail({"after ", trial.last_call(), ", ", std::to_string(kept), " values are alive for ",
        std::to_string(trial.rows().size()), " rows"});
}

void set_releases_the_old_value(Trial& trial) {
  leaves_no_old_values(trial, [&] { trial.set(trial.entity(3)); });
}

void remove_releases_the_value(Trial& trial) {
  leaves_no_old_values(trial, [&] {
    trial.remove(trial.entity(3));
    trial.remove(trial.rows().back().entity);
  });
}

void clear_releases_every_value(Trial& trial) {
  leaves_no_old_values(trial, [&] { trial.clear(); });
}

/// Runs `use` on a storage of its own, whose end must destroy each value that is left, once.
void use_and_destroy(const Trial& trial, FunctionRef<void(Trial&)> use) {
  const Census before = census;
  {
    Trial other(trial.candidate());
    use(other);
  }
  const std::ptrdiff_t left = census.objects - before.objects;
  if (left > 0) fail({std::to_string(left), " values outlived the storage"});
  if (left < 0) fail({std::to_string(-left), " more values were destroyed than were constructed"});
}

void each_value_is_destroyed_once(Trial& trial) {
  need_counted_values(trial);
  use_and_destroy(trial, [](Trial& other) {
    other.fill(10);
    other.clear();
    other.fill(40);
    other.set(other.entity(5));
    other.swap_rows(0, 7);
    other.remove(other.entity(3));
    other.remove(other.rows().back().entity);
  });
}

using Write = void (Trial::*)(Entity);

/// Returns false if the write has fewer steps.
bool write_failing_at(Trial& trial, Write write, Entity entity, std::size_t step) {
  bool blown = true;
  try {
    const Fuse fuse(step);
    (trial.*write)(entity);
    blown = fuse.blown();
  } catch (const Fuse::Blown&) {
    trial.note(trial.last_call() + " threw from the value's code, at call " + std::to_string(step) +
               " of it");
  }
  trial.verify();
  trial.storage().validate();
  // A stray value can hide behind the last row until another is added.
  trial.note("a later set");
  const int number = trial.fresh_number();
  trial.storage().set(trial.entity(50), number);
  trial.expect_set(trial.entity(50), number);
  trial.verify();
  return blown;
}

/// Writes to `entity(target)` at each size, which meets full capacity, with each step failing.
void survives_failures(Trial& trial, Write write, std::size_t target) {
  need_counted_values(trial);
  for (std::size_t rows = 0; rows <= 17; ++rows) {
    bool more = true;
    for (std::size_t step = 1; more; ++step) {
      use_and_destroy(trial, [&](Trial& other) {
        other.fill(rows);
        more = write_failing_at(other, write, other.entity(target), step);
      });
    }
  }
}

constexpr std::size_t never_filled = 40;
constexpr std::size_t first_filled = 0;

void failed_append(Trial& trial) { survives_failures(trial, &Trial::set, never_filled); }

void failed_replace(Trial& trial) { survives_failures(trial, &Trial::set, first_filled); }

void failed_emplace(Trial& trial) {
  applies_if(trial.facts().emplaces, "the storage has no emplace beside set");
  survives_failures(trial, &Trial::emplace, never_filled);
  survives_failures(trial, &Trial::emplace, first_filled);
}

constexpr std::array lifetimes{
    Rule{"SetReleasesTheOldValue", "a value that is replaced is not kept",
         set_releases_the_old_value},
    Rule{"RemoveReleasesTheValue", "a value that is removed is not kept",
         remove_releases_the_value},
    Rule{"ClearReleasesEveryValue", "clear keeps no value", clear_releases_every_value},
    Rule{"EachValueIsDestroyedOnce", "each value is destroyed once, with the storage at the latest",
         each_value_is_destroyed_once},
};

constexpr std::array exceptions{
    Rule{"AFailedAppendChangesNothing", "a set that throws while it adds a row changes nothing",
         failed_append},
    Rule{"AFailedReplaceChangesNothing", "a set that throws before it assigns changes nothing",
         failed_replace},
    Rule{"AFailedEmplaceChangesNothing", "an emplace whose constructor throws changes nothing",
         failed_emplace},
    Rule{"AFailedAllocationChangesNothing", "a call whose indices cannot allocate changes nothing",
         survives_failed_allocations},
};

}  // namespace

std::span<const Rule> lifetime_rules() { return lifetimes; }
std::span<const Rule> exception_rules() { return exceptions; }

}  // namespace tarn::detail::conformance
