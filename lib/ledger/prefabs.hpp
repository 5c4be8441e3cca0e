#pragma once

#include <span>
#include <vector>

#include <tarn/ledger/writes.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Tags the entity and its descendants as `Prefab`. The caller holds a `Deferral`.
void make_prefab(World& world, Entity entity);

/// Throws unless a value of this column can be copied from `base` to an instance.
void check_copyable(const Column& column, const ValueOps& ops, Entity base);

/// What an instance copies from one base.
class Bequest {
 public:
  /// All that `base` has of its own and passes on by copying, but for the types that `heir`, if it
  /// is not null, or the `overrides` have. Throws if one cannot be copied.
  Bequest(const World& world, Entity base, Entity heir, std::span<const Write> overrides);

  /// Gives it to each of `heirs`, as one batch with the overrides. The caller holds a `Deferral`.
  void give(World& world, std::span<const Entity> heirs) const;

  [[nodiscard]] std::span<ComponentColumn* const> columns() const noexcept { return columns_; }
  [[nodiscard]] std::span<const Write> overrides() const noexcept { return overrides_; }

 private:
  Entity base_;
  std::span<const Write> overrides_;
  std::vector<ComponentColumn*> columns_;
};

}  // namespace tarn::detail
