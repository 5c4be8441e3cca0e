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
    if (std::ranges::equal(leader, *other)) continue;
    for (std::size_t row = 0; row < leader.size(); ++row) {
      if (!other->contains(leader.data()[row])) alone[row] = true;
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
  follower.rows_of({leader.data(), shared}, rows.data());
  std::size_t next = shared;
  for (std::uint32_t row = 0; next < rows.size(); ++row) {
    if (leader.row_of(follower.data()[row]) >= shared) rows[next++] = row;
  }
  return {detail::Unchecked{}, std::move(rows)};
}

}  // namespace tarn::detail
