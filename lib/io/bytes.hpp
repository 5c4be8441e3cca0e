// Files are held as `std::string_view`, whether they are text or not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace tarn::detail::io {

[[nodiscard]] inline std::string_view chars_at(const void* first, std::size_t size) noexcept {
  return {static_cast<const char*>(first), size};
}

template <class T>
[[nodiscard]] std::string_view chars_of(std::span<const T> values) noexcept {
  return chars_at(values.data(), values.size_bytes());
}

[[nodiscard]] inline bool is_aligned(const void* address, std::size_t alignment) noexcept {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

/// `at` need not be aligned.
template <class T>
[[nodiscard]] T read_as(const void* at) noexcept {
  T value{};
  std::memcpy(&value, at, sizeof value);
  return value;
}

[[nodiscard]] inline void* offset_by(void* start, std::size_t bytes) noexcept {
  return static_cast<std::byte*>(start) + bytes;
}
[[nodiscard]] inline const void* offset_by(const void* start, std::size_t bytes) noexcept {
  return static_cast<const std::byte*>(start) + bytes;
}

}  // namespace tarn::detail::io
