#include <algorithm>
#include <numeric>
#include <utility>

#include <tarn/query/sorting.hpp>

namespace tarn::detail {

Alignment align(const SparseIntSet& leader, const PoolTable* pools,
                std::span<const SparseIntSet* const> others) {
  // A counting sort, on keys that put the shared rows before the rest.
  const std::size_t groups = pools != nullptr ? pools->extent() : 1;
  std::vector<std::size_t> places((2 * groups) + 1);
  std::vector<bool> alone(leader.size());
  for (const SparseIntSet* other : others) {
    if (leader.common_rows(0, *other, 0) == leader.size()) continue;
    for (std::size_t row = 0; row < leader.size(); ++row) {
      if (!other->contains(leader.id_at(row))) alone[row] = true;
    }
  }
  const auto key = [&](std::size_t row) {
    return (alone[row] ? groups : 0) + (pools != nullptr ? pools->pool_of()[row] : 0);
  };

  for (std::size_t row = 0; row < leader.size(); ++row) ++places[key(row) + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  const std::size_t shared = places[groups];
  std::vector<std::uint32_t> rows(leader.size());
  for (std::uint32_t row = 0; row < leader.size(); ++row) rows[places[key(row)]++] = row;
  return {.order = Permutation(detail::Unchecked{}, std::move(rows)), .shared = shared};
}

Permutation order_after(const SparseIntSet& follower, const SparseIntSet& leader,
                        std::size_t shared) {
  std::vector<std::uint32_t> rows(follower.size());
  follower.rows_of(leader.read(0, shared, rows.data()), rows.data());
  std::size_t next = shared;
  for (std::uint32_t row = 0; next < rows.size(); ++row) {
    if (leader.row_of(follower.id_at(row)) >= shared) rows[next++] = row;
  }
  return {detail::Unchecked{}, std::move(rows)};
}

}  // namespace tarn::detail
