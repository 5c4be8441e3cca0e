#pragma once

#include <array>
#include <cstddef>

#include <tarn/core/entity.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/state/entity_table.hpp>

namespace tarn::detail {

/// The entities of a chunk, for a body of `each_chunk` that takes them. Storages hold only indices.
class Handles {
 public:
  static constexpr std::size_t most = 256;

  Handles() noexcept {}  // NOLINT(*-member-init,*-equals-default): it must not fill the array

  /// Those of `count` matches from `first` on. They are good until the next call.
  const Entity* make(const EntityTable& entities, const Chunk& chunk, std::size_t first,
                     std::size_t count) noexcept;

 private:
  union {
    std::array<Entity, most> made_;  // NOLINT(*-identifier-naming): it is private
  };
};

}  // namespace tarn::detail
