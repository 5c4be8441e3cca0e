#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tarn::detail::io {

/// XXH64 with seed 0, of bytes given in any number of pieces.
class Checksum {
 public:
  Checksum() noexcept;

  void add(std::string_view bytes) noexcept;
  [[nodiscard]] std::uint64_t value() const noexcept;

 private:
  static constexpr std::size_t stripe = 32;

  /// Takes the whole stripes of `bytes`, and returns the rest.
  std::string_view add_stripes(std::string_view bytes) noexcept;

  std::array<std::uint64_t, 4> lanes_;
  std::array<char, stripe> waiting_{};  // the last `length_ % stripe` bytes
  std::uint64_t length_ = 0;
};

}  // namespace tarn::detail::io
