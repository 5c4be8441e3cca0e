#include <algorithm>
#include <bit>

#include <tarn/io/checksum.hpp>

#include "bytes.hpp"

namespace tarn::detail::io {
namespace {

constexpr std::uint64_t prime1 = 0x9E37'79B1'85EB'CA87;
constexpr std::uint64_t prime2 = 0xC2B2'AE3D'27D4'EB4F;
constexpr std::uint64_t prime3 = 0x1656'67B1'9E37'79F9;
constexpr std::uint64_t prime4 = 0x85EB'CA77'C2B2'AE63;
constexpr std::uint64_t prime5 = 0x27D4'EB2F'1656'67C5;

std::uint64_t stir(std::uint64_t lane, std::uint64_t word) noexcept {
  return std::rotl(lane + (word * prime2), 31) * prime1;
}

}  // namespace

Checksum::Checksum() noexcept : lanes_{prime1 + prime2, prime2, 0, 0 - prime1} {}

void Checksum::add(std::string_view bytes) noexcept {
  const std::size_t held = length_ % stripe;
  length_ += bytes.size();
  if (held != 0) {
    const std::size_t taken = bytes.copy(waiting_.data() + held, stripe - held);
    if (held + taken < stripe) return;
    add_stripes({waiting_.data(), stripe});
    bytes.remove_prefix(taken);
  }
  std::ranges::copy(add_stripes(bytes), waiting_.begin());
}

std::string_view Checksum::add_stripes(std::string_view bytes) noexcept {
  auto [a, b, c, d] = lanes_;
  for (; bytes.size() >= stripe; bytes.remove_prefix(stripe)) {
    a = stir(a, read_as<std::uint64_t>(bytes.data()));
    b = stir(b, read_as<std::uint64_t>(&bytes[8]));
    c = stir(c, read_as<std::uint64_t>(&bytes[16]));
    d = stir(d, read_as<std::uint64_t>(&bytes[24]));
  }
  lanes_ = {a, b, c, d};
  return bytes;
}

std::uint64_t Checksum::value() const noexcept {
  std::uint64_t sum = prime5;
  if (length_ >= stripe) {
    const auto [a, b, c, d] = lanes_;
    sum = std::rotl(a, 1) + std::rotl(b, 7) + std::rotl(c, 12) + std::rotl(d, 18);
    for (const std::uint64_t lane : lanes_) sum = ((sum ^ stir(0, lane)) * prime1) + prime4;
  }
  sum += length_;

  std::string_view rest(waiting_.data(), length_ % stripe);
  for (; rest.size() >= 8; rest.remove_prefix(8)) {
    sum = (std::rotl(sum ^ stir(0, read_as<std::uint64_t>(rest.data())), 27) * prime1) + prime4;
  }
  if (rest.size() >= 4) {
    sum = (std::rotl(sum ^ (read_as<std::uint32_t>(rest.data()) * prime1), 23) * prime2) + prime3;
    rest.remove_prefix(4);
  }
  for (const char byte : rest) {
    sum = std::rotl(sum ^ (static_cast<unsigned char>(byte) * prime5), 11) * prime1;
  }

  sum = (sum ^ (sum >> 33U)) * prime2;
  sum = (sum ^ (sum >> 29U)) * prime3;
  return sum ^ (sum >> 32U);
}

}  // namespace tarn::detail::io
