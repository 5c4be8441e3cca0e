#include <algorithm>

#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/snapshot.hpp>
#include <tarn/reflect/builtins.hpp>

#include "state_view.hpp"

namespace tarn {

StateRef::StateRef(const Ledger& ledger) : world(&detail::LedgerAccess::world(ledger)) {
  world->queue.check_idle("diff or hash");
}

StateRef::StateRef(const Checkpoint& checkpoint) : snapshot(checkpoint.snapshot_.get()) {
  if (!checkpoint.empty()) return;
  detail::raise(ErrorCode::invalid_argument,
                {"cannot read an empty checkpoint: it is new, moved from, or failed to copy"});
}

Scope Scope::entities(std::span<const Entity> chosen) const {
  Scope result = *this;
  std::vector<Entity>& sorted = result.entities_.emplace(chosen.begin(), chosen.end());
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  return result;
}

Scope Scope::with(std::initializer_list<Named> more) const {
  Scope result = *this;
  result.types_.insert(result.types_.end(), more);
  return result;
}

namespace detail::changes {
namespace {

bool is_called(const Builtin& builtin, std::string_view name) noexcept {
  return builtin.name == name || builtin.name.substr(builtin_prefix.size()) == name;
}

bool knows(StateRef state, std::string_view name) noexcept {
  if (state.world != nullptr) {
    return state.world->types.find(name) != nullptr ||
           state.world->types.declaration(name) != nullptr;
  }
  return std::ranges::count(state.snapshot->declarations, name, &Declaration::name) != 0 ||
         std::ranges::any_of(state.snapshot->types,
                             [name](const auto& type) { return type.recipe.name == name; });
}

}  // namespace

void Focus::check_names(std::initializer_list<StateRef> states) const {
  for (const Scope::Named& one : scope_->types_) {
    if (one.key != nullptr ||
        std::ranges::any_of(builtins, [&](const Builtin& b) { return is_called(b, one.name); }) ||
        std::ranges::any_of(states, [&](StateRef state) { return knows(state, one.name); })) {
      continue;
    }
    raise(ErrorCode::registration, {"the scope names \"", one.name, "\", which is no known type"});
  }
}

bool Focus::takes(const TypeKey* key, std::string_view name, bool transient) const noexcept {
  const Builtin* builtin = has_all_types() ? nullptr : builtin_of(key);
  bool is_limited = false;
  bool is_wanted = false;
  for (const Scope::Named& one : scope_->types_) {
    const bool is_it =
        one.key == nullptr
            ? one.name == name || (builtin != nullptr && is_called(*builtin, one.name))
            : key != nullptr && (same_type(*key, *one.key) || same_type(*key, *one.relation_key));
    if (is_it && !one.is_wanted) return false;
    is_limited |= one.is_wanted;
    is_wanted |= is_it;
  }
  return is_wanted || !(is_limited || transient);
}

bool Focus::takes(const Recipe& recipe, bool transient) const noexcept {
  return takes(recipe.key, recipe.name, transient);
}

bool Focus::takes(const ResourceSlot& slot, const Declaration* declared) const noexcept {
  return has_all_entities() && !slot.transient &&
         takes(slot.key, declared != nullptr ? std::string_view(declared->name) : slot.key->name,
               false);
}

bool Focus::takes(Entity entity) const noexcept {
  return has_all_entities() || std::ranges::binary_search(entities(), entity);
}

}  // namespace detail::changes
}  // namespace tarn
