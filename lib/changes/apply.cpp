#include "apply.hpp"

#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/removal.hpp>

#include "installation.hpp"
#include "overrule.hpp"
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

Patch apply_and_rethrow(Ledger& ledger, const Patch& patch, HandleMap* handles) {
  FirstError errors;
  Patch done = apply_to(LedgerAccess::world(ledger), patch, handles, nullptr, errors);
  errors.rethrow();
  return done;
}

}  // namespace

Patch apply_to(World& world, const Patch& patch, HandleMap* handles, const Scope* step_scope,
               FirstError& errors) {
  world.queue.check_idle("apply");
  const Patch kept = patch;  // NOLINT(*-unnecessary-copy-*): a hook may replace the caller's
  const auto in_use = world.hold();
  world.applying_patch = true;
  const Undo done([&world] { world.applying_patch = false; });

  Deferral deferral(world.queue);
  Fitting fitting(world, kept.data(), handles, step_scope);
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
  if (step_scope == nullptr) destroy_dependents(fitting, errors);  // no step could bring them back
  errors.attempt([&] { deferral.close(); });
  if (!hooks.empty()) overrule_hooks(fitting, errors);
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
