#pragma once

#include <vector>

#include <entt/entity/registry.hpp>

#include "sides/data.hpp"

namespace tarn::bench::with_entt {

template <class T>
using Storage = entt::storage_for_t<T>;

template <class... Owned>
using Group = decltype(std::declval<entt::registry&>().group<Owned...>());

/// Calls `fn` with the first `count` rows of each storage, in loops that can be vectorised. Only an
/// owning group makes those the same entities.
template <class Fn, class... Storages>
void by_pages(std::size_t count, const Fn& fn, Storages&... storages) {
  constexpr std::size_t page = ENTT_PACKED_PAGE;
  for (std::size_t at = 0; at < count; at += page) {
    [&fn, rows = std::min(page, count - at)](auto*... values) {
      for (std::size_t row = 0; row < rows; ++row) fn(values[row]...);
    }(storages.raw()[at / page]...);
  }
}

/// A registry with its storages fetched once.
struct World {
  /// The default identifier has 20 bits for the index.
  static constexpr std::size_t max_size = entt::entt_traits<entt::entity>::entity_mask;

  const Input& input;
  entt::registry registry;
  Storage<Position>& positions = registry.storage<Position>();
  Storage<Velocity>& velocities = registry.storage<Velocity>();

  explicit World(const Input& given) : input(given) {}

  [[nodiscard]] std::uint64_t result() {
    return registry.storage<entt::entity>().free_list() + digest_all(positions) +
           (3 * digest_all(velocities));
  }
};

/// Every entity has each of `Ts`.
template <class... Ts>
struct Populated : World {
  std::vector<entt::entity> entities;

  explicit Populated(const Input& given) : World(given), entities(given.size) {
    registry.create(entities.begin(), entities.end());
    (give<Ts>(), ...);
  }

  template <class T>
  void give() {
    auto& storage = registry.storage<T>();
    for (std::size_t i = 0; i < entities.size(); ++i) storage.emplace(entities[i], nth<T>(i));
  }
};

/// The same, with `entities` in random order.
template <class... Ts>
struct Shuffled : Populated<Ts...> {
  explicit Shuffled(const Input& given) : Populated<Ts...>(given) {
    this->entities = in_random_order(this->entities, given);
  }
};

/// Every entity has a Position, and those of `layout` a Velocity.
template <Layout layout>
struct Moving : Populated<Position> {
  explicit Moving(const Input& given) : Populated(given) {
    for (const std::uint32_t i : movers_of(input, layout)) {
      velocities.emplace(entities[i], nth<Velocity>(i));
    }
  }
};

}  // namespace tarn::bench::with_entt
