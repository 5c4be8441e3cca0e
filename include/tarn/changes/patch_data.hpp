// What a `Patch` holds.
//
// Everything has a side for each of the two states, so the inverse is the same with the sides
// swapped. Nothing names a row or relies on a pool's id, since equal states need not agree on
// those: a value is named by its entity, a link by its ends, and a pool by a member or its value.
//
// The bytes of a patch have no old values. Such a patch has `Marks` in their place, which are
// enough to tell whether a ledger holds them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tarn/changes/patch_type.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/modules.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/pool_layout.hpp>

namespace tarn::detail::changes {

/// How many links come after one, at its source and at its target.
struct LinkPlace {
  /// It keeps its place among the links that the patch does not move.
  static constexpr std::uint32_t unmoved = 0xFFFF'FFFF;

  std::array<std::uint32_t, 2> later{unmoved, unmoved};  ///< by `End`
};

/// What one state has for each entry of a `Group`.
struct Side {
  std::shared_ptr<const ValueList> values;  ///< null if pooled
  std::vector<std::uint32_t> pools;         ///< places in `TypeChanges::pools`
  std::vector<LinkPlace> places;
};

/// Values or links that change in the same way. The entity of a resource is null.
struct Group {
  [[nodiscard]] std::size_t size() const noexcept { return entities.size(); }
  [[nodiscard]] Entity target(std::size_t at) const noexcept {
    return targets.empty() ? Entity{} : targets[at];
  }

  FlatArray<Entity> entities;
  std::vector<Entity> targets;
  Side before;
  Side after;
};

struct PoolSide {
  static constexpr std::uint32_t no_value = 0xFFFF'FFFF;

  [[nodiscard]] bool exists() const noexcept { return state != PoolState::free; }

  PoolState state = PoolState::free;
  PoolId id{};
  Entity member{};                 ///< null if it has none
  std::uint32_t value = no_value;  ///< a place among the pools' values
};

/// A pool that comes, goes or changes, or that an entity enters or leaves.
struct PoolChange {
  PoolSide before;
  PoolSide after;
  bool edited = false;
};

/// Whether a component is disabled: the seconds on its timer, or one of these.
using Hiding = double;
inline constexpr Hiding shown = 0;
inline constexpr Hiding hidden_for_good = -1;

struct Enabling {
  Entity entity;
  Hiding before;
  Hiding after;
};

/// A byte for each of `base_digests`, which finds the one that differs, and a check of them all.
struct Marks {
  Marks() = default;
  explicit Marks(std::span<const std::uint64_t> digests);

  std::vector<std::uint8_t> each;
  std::uint32_t all = 0;
};

struct TypeChanges {
  [[nodiscard]] bool empty() const noexcept;
  /// Of a pool, or of an entry in one of the groups. Null if the patch does not have it.
  [[nodiscard]] const void* value_before(const PoolChange& pool) const noexcept;
  [[nodiscard]] const void* value_after(const PoolChange& pool) const noexcept;
  [[nodiscard]] const void* value_before(const Group& group, std::size_t at) const noexcept;
  [[nodiscard]] const void* value_after(const Group& group, std::size_t at) const noexcept;

  /// One for each removed and each changed value that is not pooled, then for each pool, then for
  /// each enabling. It needs the old values.
  [[nodiscard]] std::vector<std::uint64_t> base_digests(bool with_handles) const;

  std::shared_ptr<const PatchType> type;
  Group removed{};
  Group changed{};
  Group added{};
  std::vector<PoolChange> pools{};
  std::shared_ptr<const ValueList> pool_values_before{};
  std::shared_ptr<const ValueList> pool_values_after{};
  std::vector<Enabling> enabling{};
  /// In place of the old values: with their handles, and without.
  std::optional<std::array<Marks, 2>> marks{};
};

struct PatchData {
  Modules modules;
  std::vector<Entity> destroyed;
  std::vector<Entity> created;
  std::vector<TypeChanges> types;
  /// It lists all that the destroyed entities had, but for transient types.
  bool is_whole = true;
};

}  // namespace tarn::detail::changes
