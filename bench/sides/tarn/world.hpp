#pragma once

#include <vector>

#include <tarn/tarn.hpp>

#include "sides/data.hpp"

template <>
struct tarn::storage_for<tarn::bench::Material> {
  using type = PooledComponent<bench::Material>;
};

namespace tarn::bench::with_tarn {

/// A ledger with its storages fetched once.
struct World {
  const Input& input;
  Ledger ledger;
  StorageRef<Position> positions = ledger.storage<Position>();
  StorageRef<Velocity> velocities = ledger.storage<Velocity>();

  explicit World(const Input& given) : input(given) {}

  [[nodiscard]] std::uint64_t result() {
    return ledger.size() + digest_all(positions.raw()) + (3 * digest_all(velocities.raw()));
  }
};

/// Every entity has each of `Ts`.
template <class... Ts>
struct Populated : World {
  std::vector<Entity> entities;

  explicit Populated(const Input& given) : World(given), entities(ledger.create_many(given.size)) {
    (give<Ts>(), ...);
  }

  template <class T>
  void give() {
    auto storage = ledger.storage<T>();
    for (std::size_t i = 0; i < entities.size(); ++i) storage.set(entities[i], nth<T>(i));
  }
};

/// The same, with `entities` in random order.
template <class... Ts>
struct Shuffled : Populated<Ts...> {
  explicit Shuffled(const Input& given) : Populated<Ts...>(given) {
    this->entities = in_random_order(this->entities, given);
  }
};

/// Entities with each of `Ts`, which `paint` gives their Materials.
template <class... Ts>
struct Paintable : Populated<Ts...> {
  std::vector<Material> palette = palette_of(this->input);
  StorageRef<Material> materials = this->ledger.template storage<Material>();

  using Populated<Ts...>::Populated;

  void paint() {
    const std::uint32_t* choice = this->input.choice.data();
    for (const Entity entity : this->entities) materials.intern(entity, palette[*choice++]);
  }

  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < this->entities.size(); ++i) {
      sum += digest(i, materials.get(this->entities[i]));
    }
    return sum;
  }
};

}  // namespace tarn::bench::with_tarn
