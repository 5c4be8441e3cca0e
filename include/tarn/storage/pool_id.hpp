#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include <tarn/core/entity.hpp>

namespace tarn {

/// Names one pool of one `PooledComponent`. It is good until that pool goes, or `make_unique` or
/// `shrink_to_fit` runs. After that it either still names the same pool or is refused: it reaches
/// no other until the storage has opened 2^32 more.
class PoolId {
 public:
  constexpr PoolId() noexcept = default;
  constexpr explicit PoolId(std::uint32_t index, std::uint32_t serial) noexcept
      : index_(index), serial_(serial) {}

  /// Small, and distinct among the pools that exist at one time: good for indexing a side table.
  [[nodiscard]] constexpr std::uint32_t index() const noexcept { return index_; }
  /// Tells this pool from others that had its index.
  [[nodiscard]] constexpr std::uint32_t serial() const noexcept { return serial_; }

  friend constexpr auto operator<=>(const PoolId&, const PoolId&) = default;

 private:
  std::uint32_t index_ = 0xFFFF'FFFF;
  std::uint32_t serial_ = 0;
};

[[nodiscard]] std::string to_string(PoolId id);
std::ostream& operator<<(std::ostream& out, PoolId id);

[[nodiscard]] constexpr std::size_t hash_value(PoolId id) noexcept {
  return hash_value(Entity(id.index(), id.serial()));
}

namespace detail {

/// The index of a pool, or this for none.
inline constexpr std::uint32_t no_pool = 0xFFFF'FFFF;

}  // namespace detail
}  // namespace tarn

template <>
struct std::hash<tarn::PoolId> {
  constexpr std::size_t operator()(tarn::PoolId id) const noexcept { return hash_value(id); }
};
