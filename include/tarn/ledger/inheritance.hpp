// Prefabs and their instances.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/ledger/typed_writes.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Makes the handles at once, and applies or queues the rest: all of it, or none.
std::vector<Entity> instantiate_with(World& world, Entity base, std::size_t count,
                                     std::span<Write> overrides);

template <class... Ts>
std::vector<Entity> instantiate(World& world, Entity base, std::size_t count, Ts&... overrides) {
  [[maybe_unused]] const Batch<Ts...> batch = batch_for<Ts...>(world);
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(overrides)}...};
  return instantiate_with(world, base, count, writes);
}

}  // namespace tarn::detail
