// The row orders that make joins fast.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <tarn/storage/permutation.hpp>
#include <tarn/storage/pool_table.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// A new order for the rows of a leading storage, and the entities that it shares with the others.
struct Alignment {
  Permutation order;
  std::size_t shared;  ///< so many rows come first
};

/// Puts the rows of `leader` that are in all `others` first. With `pools`, both those and the rest
/// go pool by pool. Rows otherwise keep their order.
[[nodiscard]] Alignment align(const SparseIntSet& leader, const PoolTable* pools,
                              std::span<const SparseIntSet* const> others);

/// Puts the rows of `follower` for the first `shared` ids of `leader` first, in that order.
[[nodiscard]] Permutation order_after(const SparseIntSet& follower, const SparseIntSet& leader,
                                      std::size_t shared);

void follow(auto& storage, const SparseIntSet& leader, std::size_t shared) {
  storage.permute(order_after(storage.indices(), leader, shared));
}

}  // namespace tarn::detail
