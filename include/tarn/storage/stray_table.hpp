// A hash table from ids to rows, for the ids that are too few in their page to be worth one.
//
// Open addressing with linear probing. It never grows by itself, so its owner decides what
// can fail, and when some of the ids have become enough for a page.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>

namespace tarn::detail {

class StrayTable {
 public:
  struct Entry {
    std::uint32_t id = 0;
    std::uint32_t slot = 0;  ///< the row plus one, or 0 in an entry that is not in use
  };

  explicit StrayTable(Memory memory) noexcept : entries_(memory) {}
  /// An empty one with room for `count` ids.
  StrayTable(Memory memory, std::size_t count);

  [[nodiscard, TARN_ALWAYS_INLINE]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool has_room(std::size_t more) const noexcept {
    return 4 * (size_ + more) <= 3 * entries_.size();
  }
  /// Some of them are not in use.
  [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }

  /// Where `id` is, or would go. The table must have some room.
  [[nodiscard]] std::size_t place_of(std::uint32_t id) const noexcept {
    std::size_t at = home_of(id);
    while (entries_[at].id != id && entries_[at].slot != 0) at = next(at);
    return at;
  }
  [[nodiscard]] std::uint32_t& slot(std::uint32_t id) noexcept {
    return entries_[place_of(id)].slot;
  }

  /// There must be room, and `entry.id` must be new.
  void insert(Entry entry) noexcept {
    entries_[place_of(entry.id)] = entry;
    ++size_;
  }
  /// It must be there.
  void erase(std::uint32_t id) noexcept;
  void clear() noexcept;
  void make_room_for(const StrayTable& other) { entries_.make_room_for(other.entries_); }

  [[TARN_ALWAYS_INLINE]] void prefetch(std::uint32_t id) const noexcept {
    TARN_PREFETCH(&entries_[home_of(id)]);
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return usage_of((std::min)(entries_.size(), std::size_t{size_} * 4 / 3), entries_.capacity(),
                    sizeof(Entry));
  }

 private:
  [[nodiscard]] std::size_t home_of(std::uint32_t id) const noexcept {
    return static_cast<std::size_t>((id * 0x9E37'79B9'7F4A'7C15) >> shift_);
  }
  [[nodiscard]] std::size_t next(std::size_t at) const noexcept {
    return (at + 1) & (entries_.size() - 1);
  }

  FlatArray<Entry> entries_;
  std::uint32_t size_ = 0;
  std::uint32_t shift_ = 63;
};

}  // namespace tarn::detail
