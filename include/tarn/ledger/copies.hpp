// Copies of some entities, in their own ledger or another.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/ledger/typed_writes.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

enum class CopyFor : std::uint8_t {
  use,
  saving,  ///< without transient types, and the members `on_create` and `on_destroy` do not run
};

/// Makes the handles at once, and applies or queues the rest: all of it, or none. The first of the
/// `chosen` gets the `overrides`.
std::vector<Entity> copy_entities(World& target, const World& source,
                                  std::span<const Entity> chosen, std::span<Write> overrides = {},
                                  CopyFor purpose = CopyFor::use);

template <class... Ts>
Entity duplicate(World& world, Entity original, Ts&... overrides) {
  [[maybe_unused]] const Batch<Ts...> batch = batch_for<Ts...>(world);
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(overrides)}...};
  return copy_entities(world, world, {&original, 1}, writes).front();
}

}  // namespace tarn::detail
