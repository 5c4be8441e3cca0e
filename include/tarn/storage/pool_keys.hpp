// The index of a pooled type: one entry for each pool, however many entities share it.
//
// A pool's value can be edited in place, and by then it is too late to fail. So a write only notes
// the pool, in room that is already there, and the next look-up reads the keys of those noted. With
// more notes than pools it reads them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/index_for.hpp>
#include <tarn/storage/key_tables.hpp>

namespace tarn::detail {

/// It is a cache: a copy starts empty, and threads may search it at once.
template <class Keys>
class PoolKeys {
  static_assert(Keys::kind != KeyKind::unique,
                "tarn: entities share a pooled value, so its key cannot be a UniqueKey");

 public:
  explicit PoolKeys(Memory /*memory*/) noexcept {}
  PoolKeys(const PoolKeys& /*other*/) noexcept {}
  PoolKeys(PoolKeys&& other) noexcept { other.touch_all(); }
  // NOLINTNEXTLINE(*-self-assignment, cert-oop54-cpp): it takes nothing from the other
  PoolKeys& operator=(const PoolKeys& /*other*/) noexcept {
    touch_all();
    return *this;
  }
  PoolKeys& operator=(PoolKeys&& other) noexcept {
    touch_all();
    other.touch_all();
    return *this;
  }
  ~PoolKeys() = default;

  /// The value of that pool has come, gone or changed.
  void touch(std::uint32_t pool) noexcept {
    is_whole_ = is_whole_ && touched_.size() < touched_.capacity();
    if (is_whole_) touched_.push_back(pool);
  }
  void touch_all() noexcept { is_whole_ = false; }

  /// Calls `fn` with the table, for these optional `values` of the pools.
  void search(const auto& values, const auto& fn) const {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(is_whole_, false)) {
      for (const std::uint32_t pool : touched_) read_key(values, pool);
    } else {
      table_.clear();
      keys_.clear();
      for (std::uint32_t pool = 0; pool < values.size(); ++pool) read_key(values, pool);
    }
    touched_.clear();
    make_room(touched_, values.size());
    is_whole_ = true;
    fn(std::as_const(table_));
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    const std::scoped_lock lock(mutex_);
    return table_.memory_usage() + heap_bytes(keys_) + heap_bytes(touched_);
  }

 private:
  using Key = typename Keys::Key;

  void read_key(const auto& values, std::uint32_t pool) const {
    std::optional<Key> key;
    if (pool < values.size() && values[pool]) key.emplace(Keys::of(*values[pool]));
    if (pool >= keys_.size()) keys_.resize(std::size_t{pool} + 1);
    std::optional<Key>& old = keys_[pool];
    table_.move(Entity(pool), old ? findable(*old) : nullptr, key ? findable(*key) : nullptr);
    key ? void(old.emplace(std::move(*key))) : old.reset();
  }

  mutable std::mutex mutex_;
  mutable typename Keys::Table table_{{}, Memory{}};
  mutable std::vector<std::optional<Key>> keys_;  // by pool
  mutable std::vector<std::uint32_t> touched_;
  mutable bool is_whole_ = false;
};

}  // namespace tarn::detail
