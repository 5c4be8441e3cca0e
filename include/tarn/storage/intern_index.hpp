// Finds an interned pool by the hash of its value.
//
// A chained hash table threaded through the pool indices: a bucket holds its first pool, and each
// pool its hash and its successor. It holds no values and never calls the user's hash, so it can
// grow or drop a pool without running user code, and a checkpoint copies it as two arrays.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::detail {

class InternIndex {
 public:
  InternIndex() noexcept = default;
  explicit InternIndex(Memory memory) noexcept : buckets_(memory), links_(memory) {}

  /// The pool with this hash that `matches`, or `no_pool`.
  template <class Predicate>
  [[nodiscard]] std::uint32_t find(std::uint32_t hash, const Predicate& matches) const {
    if (buckets_.empty()) return no_pool;
    std::uint32_t pool = buckets_[bucket_of(hash)];
    while (pool != no_pool && !(links_[pool].hash == hash && matches(pool))) {
      pool = links_[pool].next;
    }
    return pool;
  }

  /// After this, `insert` takes any pool index below `pools`.
  void make_room(std::size_t pools) {
    if (pools > links_.size()) [[unlikely]]
      grow(pools);
  }

  void make_room_for(const InternIndex& other) {
    buckets_.make_room_for(other.buckets_);
    links_.make_room_for(other.links_);
  }

  void insert(std::uint32_t pool, std::uint32_t hash) noexcept {
    std::uint32_t& first = buckets_[bucket_of(hash)];
    links_[pool] = {.hash = hash, .next = first};
    first = pool;
  }

  void erase(std::uint32_t pool) noexcept;

  [[nodiscard]] std::uint32_t hash_of(std::uint32_t pool) const noexcept {
    return links_[pool].hash;
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return heap_bytes(buckets_) + heap_bytes(links_);
  }

 private:
  struct Link {
    std::uint32_t hash;
    std::uint32_t next;
  };

  [[nodiscard]] std::size_t bucket_of(std::uint32_t hash) const noexcept {
    return hash & (buckets_.size() - 1);
  }
  void grow(std::size_t pools);

  FlatArray<std::uint32_t> buckets_;
  FlatArray<Link> links_;
};

}  // namespace tarn::detail
