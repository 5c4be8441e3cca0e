#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tarn::detail {

/// Folds words into a hash, two per multiplication. Each place has its own keys, so no step waits
/// for the last. For tables only: it is neither stable between versions nor resistant to attack.
class Hasher {
 public:
  void add(std::uint64_t first, std::uint64_t second = 0) noexcept {
    __extension__ using Wide = unsigned __int128;
    key_ += 0xA076'1D64'78BD'642FU;
    const Wide product = Wide{first ^ key_} * (second ^ std::rotl(key_, 29));
    state_ += static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  void add_bytes(const void* data, std::size_t size) noexcept {
    constexpr std::size_t step = 2 * sizeof(std::uint64_t);
    const auto* bytes = static_cast<const std::byte*>(data);
    for (; size >= step; size -= step, bytes += step) add_block(bytes, step);
    if (size != 0) add_block(bytes, size);
  }

  [[nodiscard]] std::uint32_t result() const noexcept {
    return static_cast<std::uint32_t>((state_ * 0x9E37'79B9'7F4A'7C15U) >> 32U);
  }

 private:
  void add_block(const std::byte* bytes, std::size_t size) noexcept {
    std::uint64_t words[2]{};
    std::memcpy(words, bytes, size);
    add(words[0], words[1]);
  }

  std::uint64_t key_ = 0xE703'7ED1'A0B4'28DBU;
  std::uint64_t state_ = 0;
};

}  // namespace tarn::detail
