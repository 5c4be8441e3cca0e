#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include <tarn/core/platform.h>

namespace tarn {

#pragma pack(push, 4)
/// A handle to an entity: the slot that it occupies, and which of that slot's occupants it is.
class Entity {
 public:
  /// The index of `Entity{}`. No entity has it.
  static constexpr std::uint32_t null_index = 0xFFFF'FFFF;

  constexpr Entity() noexcept = default;
  constexpr explicit Entity(std::uint32_t index, std::uint32_t generation = 0) noexcept
      : bits_((std::uint64_t{generation} << 32U) | index) {}

  [[nodiscard, TARN_ALWAYS_INLINE]] constexpr std::uint32_t index() const noexcept {
    return static_cast<std::uint32_t>(bits_);
  }
  [[nodiscard, TARN_ALWAYS_INLINE]] constexpr std::uint32_t generation() const noexcept {
    return static_cast<std::uint32_t>(bits_ >> 32U);
  }

  /// False for the null handle. Only a Ledger knows whether any other is alive.
  constexpr explicit operator bool() const noexcept { return index() != null_index; }

  friend constexpr bool operator==(Entity a, Entity b) noexcept { return a.bits_ == b.bits_; }
  friend constexpr std::strong_ordering operator<=>(Entity a, Entity b) noexcept {
    return a.index() != b.index() ? a.index() <=> b.index() : a.generation() <=> b.generation();
  }

 private:
  // One word, since g++ passes a pair of halves through vector registers; aligned as the halves.
  std::uint64_t bits_ = null_index;
};
#pragma pack(pop)

/// "7v2" for index 7 in generation 2, or "null".
[[nodiscard]] std::string to_string(Entity entity);
std::ostream& operator<<(std::ostream& out, Entity entity);

[[nodiscard]] constexpr std::size_t hash_value(Entity entity) noexcept {
  constexpr std::uint64_t weight = sizeof(std::size_t) < 8 ? 0x9E37'79B9U : std::uint64_t{1} << 32U;
  return static_cast<std::size_t>((entity.generation() * weight) + entity.index());
}

}  // namespace tarn

template <>
struct std::hash<tarn::Entity> {
  constexpr std::size_t operator()(tarn::Entity entity) const noexcept {
    return hash_value(entity);
  }
};
