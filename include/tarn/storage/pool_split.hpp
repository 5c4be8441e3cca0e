#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn::detail {

/// Some entities, grouped by the pool that they are in, on their way to one new pool per group.
class PoolSplit {
 public:
  struct Group {
    std::uint32_t from;
    std::uint32_t to = no_pool;  ///< for the caller to fill in
    std::size_t size = 0;
  };

  /// Throws if one of `entities` has no row.
  PoolSplit(const PoolTable& table, std::span<const Entity> entities, std::string_view type);

  /// In the order in which the entities first meet each pool.
  [[nodiscard]] std::span<Group> groups() noexcept { return groups_; }

  /// Moves each group to its new pool: all of them, or none if it throws.
  void commit(PoolTable& table, PoolTable::OnDrop on_drop);

 private:
  struct Member {
    std::uint32_t row;
    std::uint32_t group;
  };

  FlatArray<Group> groups_;
  FlatArray<Member> members_;
};

}  // namespace tarn::detail
