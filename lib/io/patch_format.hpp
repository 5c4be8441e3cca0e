// What the writer and the reader of a patch share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tarn/changes/patch_data.hpp>

namespace tarn::detail::io {

inline constexpr std::string_view patch_magic = "\x89P";
inline constexpr char patch_version = 1;

/// The byte before each type. The first three are those of `PatchType::Role`.
enum class PatchSection : std::uint8_t { component, relation, resource, pooled };

/// The byte before each pool: its two states, two bits each, and these.
inline constexpr unsigned pool_edited = 16;
inline constexpr unsigned pool_keeps_member = 32;

/// The byte after the entity of an `Enabling`.
enum class PatchHiding : std::uint8_t { shown, hidden, timed };

/// Tells types apart that are not packed alike, or whose parts have other names.
[[nodiscard]] std::uint32_t fingerprint_of(const Type& type);
/// The low half of XXH64.
[[nodiscard]] std::uint32_t patch_checksum(std::string_view bytes) noexcept;

/// Whether the bytes carry that value of a pool.
[[nodiscard]] inline bool sends_old_value(const changes::PoolChange& pool) noexcept {
  return pool.before.exists() && !pool.before.member;
}
[[nodiscard]] inline bool sends_new_value(const changes::PoolChange& pool) noexcept {
  return pool.after.exists() && (pool.edited || !pool.before.exists());
}

}  // namespace tarn::detail::io
