#pragma once

#include <cstddef>
#include <memory>

#include <tarn/core/entity.hpp>

namespace tarn {

/// Pairs the entities of another ledger with their copies in this one. `apply` keeps it up to date.
class HandleMap {
 public:
  HandleMap() noexcept;
  HandleMap(const HandleMap& other);
  HandleMap(HandleMap&& other) noexcept;
  HandleMap& operator=(HandleMap other) noexcept;
  ~HandleMap();

  /// These give null for an entity that is in no pair.
  [[nodiscard]] Entity local(Entity remote) const noexcept;
  [[nodiscard]] Entity remote(Entity local) const noexcept;
  [[nodiscard]] std::size_t size() const noexcept;

  /// For an entity that both have from elsewhere, such as a level. Throws if either is in a pair.
  void add(Entity remote, Entity local);
  void forget(Entity remote) noexcept;

 private:
  struct Pairs;

  std::unique_ptr<Pairs> pairs_;
};

}  // namespace tarn
