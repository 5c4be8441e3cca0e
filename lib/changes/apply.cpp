#include "apply.hpp"

#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/removal.hpp>

#include "installation.hpp"
#include "patch_hooks.hpp"

namespace tarn {
namespace detail::changes {
namespace {

/// Those that the patch does not know of, and that die with one of its entities.
void destroy_dependents(const Fitting& fitting, FirstError& errors) noexcept {
  for (const Item& item : fitting.leftovers) {
    if (item.target && item.column->policy().on_delete_target == Cleanup::destroy)
      destroy_now(fitting.world, item.entity, errors);
  }
}

/// The patch already has what the hooks wrote when its changes were first made, such as a count
/// that `on_add` keeps. They have now written that again, so the listed values are put right.
void overrule_hooks(World& world, const TypeChanges& changes, const Destination& destination) {
  ComponentColumn* column =
      destination.slot == nullptr ? destination.column->as_component() : nullptr;
  if (destination.slot == nullptr && (column == nullptr || column->on_create != nullptr)) return;
  for (const Group* group : {&changes.changed, &changes.added}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      const Entity entity = group->entities[at];
      if (column != nullptr && !(world.entities.alive(entity) && column->contains(entity)))
        continue;
      const void* found = column != nullptr ? column->value_of(entity) : destination.slot->value();
      const void* wanted = changes.value_after(*group, at);
      if (found == nullptr || changes.type->same(found, wanted)) continue;
      const ValueBox copy(*changes.type->ops, wanted);
      column != nullptr ? write(world, *column, entity, copy.get())
                        : destination.slot->assign(copy.get());
    }
  }
}

Patch apply_and_rethrow(Ledger& ledger, const Patch& patch, HandleMap* handles) {
  FirstError errors;
  Patch done = apply_to(LedgerAccess::world(ledger), patch, handles, errors);
  errors.rethrow();
  return done;
}

}  // namespace

Patch apply_to(World& world, const Patch& patch, HandleMap* handles, FirstError& errors) {
  world.queue.check_idle("apply");
  const Patch kept = patch;  // NOLINT(*-unnecessary-copy-*): a hook may replace the caller's
  const auto in_use = world.hold();
  world.applying_patch = true;
  const Undo done([&world] { world.applying_patch = false; });

  Deferral deferral(world.queue);
  Fitting fitting(world, kept.data(), handles);
  fitting.fit();
  PatchHooks hooks(fitting);
  fitting.claim_slots();
  {
    const UnderWay writes_wait(world.queue, {Change::Kind::arrival});
    hooks.ask();
    hooks.tell_removals(errors);
    Undo tell_returns([&hooks] { hooks.take_back_removals(); });
    Installation(fitting).run(errors);
    tell_returns.dismiss();
    hooks.tell_adds(errors);
  }
  hooks.tell_sets(errors);
  destroy_dependents(fitting, errors);
  errors.attempt([&] { deferral.close(); });
  for (std::size_t at = 0; !hooks.empty() && at < fitting.destinations.size(); ++at) {
    errors.attempt(
        [&] { overrule_hooks(world, fitting.own->types[at], fitting.destinations[at]); });
  }
  return Patch(fitting.own);
}

}  // namespace detail::changes

Patch apply(Ledger& ledger, const Patch& patch) {
  return detail::changes::apply_and_rethrow(ledger, patch, nullptr);
}

Patch apply(Ledger& ledger, const Patch& patch, HandleMap& handles) {
  return detail::changes::apply_and_rethrow(ledger, patch, &handles);
}

bool is_applying(const Ledger& ledger) noexcept {
  return detail::LedgerAccess::world(ledger).applying_patch;
}

}  // namespace tarn
