// For each entity, the types that it may have, so that `destroy` need not ask every storage.
//
// A mask is 1, 2, 4 or 8 bytes, as the number of types asks; past 64 types, ids 64 apart share a
// bit. A bit is a hint: adding sets it, and only the entity's death clears it.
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

[[nodiscard]] constexpr std::uint32_t bit_of(ComponentId id) noexcept {
  return static_cast<std::uint32_t>(id) % mask_bits;
}

[[nodiscard]] constexpr TypeMask mask_of(ComponentId id) noexcept {
  return TypeMask{1} << bit_of(id);
}

class TypeMasks {
 public:
  explicit TypeMasks(Memory memory) noexcept : octets_(memory) {}

  void mark(std::size_t index, ComponentId id) noexcept {
    const std::uint32_t bit = bit_of(id);
    Octet& octet = octets_[(index << shift_) + (bit / 8)];
    octet = static_cast<Octet>(static_cast<unsigned>(octet) | (1U << (bit % 8)));
  }

  void mark_each(std::span<const std::uint32_t> indices, ComponentId id) noexcept;
  void mark_each(std::span<const Entity> entities, ComponentId id) noexcept;
  /// Replaces the masks from `first` on.
  void fill(std::size_t first, std::size_t count, TypeMask mask) noexcept;

  [[nodiscard]] TypeMask of(std::size_t index) const noexcept {
    if (shift_ == 0) return static_cast<TypeMask>(octets_[index]);
    if (shift_ == 1) return load<std::uint16_t>(index);
    return shift_ == 2 ? load<std::uint32_t>(index) : load<std::uint64_t>(index);
  }

  void reset(std::size_t index) noexcept {
    if (shift_ == 0) {
      octets_[index] = {};
    } else if (shift_ == 1) {
      zero<std::uint16_t>(index);
    } else if (shift_ == 2) {
      zero<std::uint32_t>(index);
    } else {
      zero<std::uint64_t>(index);
    }
  }

  [[nodiscard]] std::size_t size() const noexcept { return octets_.size() >> shift_; }
  void grow(std::size_t entities);
  /// Makes the masks wide enough for this many types.
  void widen(std::size_t types);
  /// Copies the first `count` masks of `other`, cut to this width, and resets the rest.
  void copy_from(const TypeMasks& other, std::size_t count) noexcept;
  /// The first `entities` masks, with no spare room.
  [[nodiscard]] TypeMasks prefix(std::size_t entities) const;
  void reset_all() noexcept { copy_from(*this, 0); }
  [[nodiscard]] std::size_t memory_usage() const noexcept { return heap_bytes(octets_); }

 private:
  // Not std::byte, whose stores make the compiler reload everything else.
  enum class Octet : std::uint8_t {};

  template <class Id>
  void mark_all(std::span<const Id> ids, ComponentId id) noexcept;
  template <class Word>
  [[nodiscard]] Word load(std::size_t index) const noexcept {
    Word word = 0;
    std::memcpy(&word, &octets_[index * sizeof(Word)], sizeof(Word));
    return word;
  }
  template <class Word>
  void zero(std::size_t index) noexcept {
    std::memset(&octets_[index * sizeof(Word)], 0, sizeof(Word));
  }

  FlatArray<Octet> octets_;
  std::uint32_t shift_ = 0;
};

}  // namespace tarn::detail
