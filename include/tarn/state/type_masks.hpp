// For each entity, the types that it may have, so that `destroy` need not ask every storage.
//
// A bit is a hint: adding sets it, and only a new entity in the slot clears it. So entities that
// are much alike can share one mask for a whole page, which is the union of theirs. A page gets a
// mask for each slot when too many types differ, or when a slot is used again. Such a mask is 1, 2,
// 4 or 8 bytes, as the number of types asks; past 64 types, ids 64 apart share a bit.
//
// A page for which there is no memory goes on sharing, so marking cannot fail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/state/options.hpp>

namespace tarn::detail {

using TypeMask = std::uint64_t;

inline constexpr std::uint32_t mask_bits = 64;
/// The slots in a page of generations or of masks.
inline constexpr std::uint32_t slot_page = 1024;

[[nodiscard]] constexpr std::uint32_t bit_of(ComponentId id) noexcept {
  return static_cast<std::uint32_t>(id) % mask_bits;
}

[[nodiscard]] constexpr TypeMask mask_of(ComponentId id) noexcept {
  return TypeMask{1} << bit_of(id);
}

class TypeMasks {
 public:
  explicit TypeMasks(Memory memory) noexcept : pages_(memory) {}
  TypeMasks(const TypeMasks&) = delete;
  TypeMasks& operator=(const TypeMasks&) = delete;
  ~TypeMasks() { reset_all(); }

  /// Returns true if that has ended the sharing of its page, whose masks then have all its bits.
  bool mark(std::size_t index, ComponentId id) noexcept {
    const Page& page = pages_[index / slot_page];
    if (page.octets != nullptr) {
      set_bit(page, index, bit_of(id));
    } else if ((page.shared & mask_of(id)) == 0) [[unlikely]] {
      return mark_new(index, id);
    }
    return false;
  }
  void mark_each(std::span<const std::uint32_t> indices, ComponentId id) noexcept;
  void mark_each(std::span<const Entity> entities, ComponentId id) noexcept;
  /// For new entities, from `first` on.
  void fill(std::size_t first, std::size_t count, TypeMask mask) noexcept;

  [[nodiscard]] TypeMask of(std::size_t index) const noexcept {
    const Page& page = pages_[index / slot_page];
    if (page.octets == nullptr) return page.shared;
    TypeMask mask = 0;
    with_word([&](auto word) {
      std::memcpy(&word, page.octets + (index % slot_page * sizeof word), sizeof word);
      mask = word;
    });
    return mask;
  }

  [[nodiscard]] bool is_shared(std::size_t index) const noexcept {
    return pages_[index / slot_page].octets == nullptr;
  }
  /// For a new entity. A mask that `is_shared` stays as it is.
  void reset(std::size_t index, TypeMask mask = 0) noexcept {
    if (!is_shared(index)) store(pages_[index / slot_page], index, mask);
  }
  /// Gives each slot of a page its own mask.
  void separate(std::size_t page) noexcept {
    if (pages_[page].octets == nullptr) [[unlikely]]
      spread(pages_[page]);
  }
  /// The reverse, if its first `count` masks are alike.
  void share_if_alike(std::size_t page, std::size_t count) noexcept;

  void grow(std::size_t pages);
  /// Drops the later pages.
  void shrink_to(std::size_t pages);
  /// Makes the masks wide enough for this many types.
  void widen(std::size_t types) noexcept;
  /// Copies that many pages of `other`, cut to this width. It frees nothing.
  void copy_from(const TypeMasks& other, std::size_t pages) noexcept;
  void reset_all() noexcept;
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  // Not std::byte, whose stores make the compiler reload everything else.
  enum class Octet : std::uint8_t {};

  struct Page {
    Octet* octets = nullptr;
    TypeMask shared = 0;       // without octets
    std::uint32_t extras = 0;  // how many of its bits the first slot did not bring
  };

  /// Calls `fn` with a zero of the masks' type.
  void with_word(const auto& fn) const noexcept {
    if (shift_ == 0) return fn(std::uint8_t{});
    if (shift_ == 1) return fn(std::uint16_t{});
    return shift_ == 2 ? fn(std::uint32_t{}) : fn(std::uint64_t{});
  }
  void set_bit(const Page& page, std::size_t index, std::uint32_t bit) const noexcept {
    Octet& octet = page.octets[((index % slot_page) << shift_) + (bit / 8)];
    octet = static_cast<Octet>(static_cast<unsigned>(octet) | (1U << (bit % 8)));
  }
  void store(const Page& page, std::size_t index, TypeMask mask) const noexcept {
    with_word([&](auto word) {
      word = static_cast<decltype(word)>(mask);
      std::memcpy(page.octets + (index % slot_page * sizeof word), &word, sizeof word);
    });
  }
  bool mark_new(std::size_t index, ComponentId id) noexcept;
  template <class Id>
  void mark_all(std::span<const Id> ids, ComponentId id) noexcept;
  [[nodiscard]] TypeMask union_of(std::size_t page, std::size_t count) const noexcept;
  [[nodiscard]] std::size_t page_bytes() const noexcept { return std::size_t{slot_page} << shift_; }
  void spread(Page& page) noexcept;
  bool allocate(Page& page) noexcept;
  void share(Page& page, TypeMask mask) noexcept;

  FlatArray<Page> pages_;
  std::uint32_t shift_ = 0;
};

}  // namespace tarn::detail
