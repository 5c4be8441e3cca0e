#include <algorithm>
#include <bit>
#include <utility>

#include <tarn/storage/intern_index.hpp>

namespace tarn::detail {

void InternIndex::erase(std::uint32_t pool) noexcept {
  std::uint32_t* link = &buckets_[bucket_of(links_[pool].hash)];
  while (*link != pool) link = &links_[*link].next;
  *link = links_[pool].next;
}

void InternIndex::grow(std::size_t pools) {
  // A chain of two costs a mispredicted branch, so a table that fits the cache is kept emptier.
  const std::size_t capacity = std::bit_ceil(pools);
  const std::size_t buckets = std::max(capacity, std::min<std::size_t>(4 * capacity, 65'536));

  InternIndex grown(links_.memory());
  grown.links_.resize(capacity);
  grown.buckets_.resize(buckets, no_pool);
  for (const std::uint32_t first : buckets_) {
    for (std::uint32_t pool = first; pool != no_pool; pool = links_[pool].next) {
      grown.insert(pool, links_[pool].hash);
    }
  }
  *this = std::move(grown);
}

}  // namespace tarn::detail
