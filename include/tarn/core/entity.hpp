#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace tarn {

/// A handle to an entity: the slot that it occupies, and which of that slot's occupants it is.
class Entity {
 public:
  /// The index of `Entity{}`. No entity has it.
  static constexpr std::uint32_t null_index = 0xFFFF'FFFF;

  constexpr Entity() noexcept = default;
  constexpr explicit Entity(std::uint32_t index, std::uint32_t generation = 0) noexcept
      : index_(index), generation_(generation) {}

  [[nodiscard]] constexpr std::uint32_t index() const noexcept { return index_; }
  [[nodiscard]] constexpr std::uint32_t generation() const noexcept { return generation_; }

  /// False for the null handle. Only a Ledger knows whether any other is alive.
  constexpr explicit operator bool() const noexcept { return index_ != null_index; }

  friend constexpr auto operator<=>(const Entity&, const Entity&) = default;

 private:
  std::uint32_t index_ = null_index;
  std::uint32_t generation_ = 0;
};

/// "7v2" for index 7 in generation 2, or "null".
[[nodiscard]] std::string to_string(Entity entity);
std::ostream& operator<<(std::ostream& out, Entity entity);

[[nodiscard]] constexpr std::size_t hash_value(Entity entity) noexcept {
  return static_cast<std::size_t>((std::uint64_t{entity.generation()} << 32U) | entity.index());
}

}  // namespace tarn

template <>
struct std::hash<tarn::Entity> {
  constexpr std::size_t operator()(tarn::Entity entity) const noexcept {
    return hash_value(entity);
  }
};
