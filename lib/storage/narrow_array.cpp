#include <algorithm>

#include <tarn/storage/narrow_array.hpp>

namespace tarn::detail {

NarrowArray NarrowArray::resized(std::size_t size, std::uint32_t largest) const {
  NarrowArray result = blank(size, largest);
  for (std::size_t at = 0; at < size; ++at) result.set(at, (*this)[at]);
  return result;
}

NarrowArray NarrowArray::gathered(std::span<const std::uint32_t> order) const {
  NarrowArray result = blank(order.size(), mask_);
  const View source = view();
  for (std::size_t at = 0; at < order.size(); ++at) result.set(at, source[order[at]]);
  return result;
}

void NarrowArray::exchange_each(std::span<std::uint32_t> places, std::uint32_t value) noexcept {
  const auto exchange_as = [places, bytes = bytes_.data()]<class Entry>(Entry entry) {
    for (std::uint32_t& place : places) {
      std::byte* at = bytes + (place * sizeof(Entry));
      Entry old = 0;
      std::memcpy(&old, at, sizeof(Entry));
      std::memcpy(at, &entry, sizeof(Entry));
      place = old;
    }
  };
  if (shift_ == 0) return exchange_as(static_cast<std::uint8_t>(value));
  return shift_ == 1 ? exchange_as(static_cast<std::uint16_t>(value)) : exchange_as(value);
}

std::size_t NarrowArray::run_length(std::size_t first, std::size_t limit) const noexcept {
  // A stretch is one run if it equals itself shifted by one entry.
  constexpr std::size_t block = 32;
  const std::size_t width = std::size_t{1} << shift_;
  const std::byte* start = bytes_.data() + (first << shift_);
  if (limit <= 1 || (*this)[first + 1] != (*this)[first]) return 1;
  if (std::memcmp(start, start + width, (limit - 1) << shift_) == 0) return limit;
  std::size_t same = 0;
  while (same + width + block <= (limit << shift_) &&
         std::memcmp(start + same, start + same + width, block) == 0) {
    same += block;
  }
  std::size_t length = (same >> shift_) + 1;
  while (length < limit && (*this)[first + length] == (*this)[first]) ++length;
  return length;
}

NarrowArray NarrowArray::blank(std::size_t size, std::uint32_t largest) const {
  NarrowArray result(bytes_.memory());
  while (largest > result.mask_) {
    result.mask_ |= result.mask_ << (8U << result.shift_);
    ++result.shift_;
  }
  if (size != 0) result.bytes_.resize((size << result.shift_) + spare_bytes);
  return result;
}

void NarrowArray::grow(std::size_t size) {
  make_room_gently(bytes_, (size << shift_) + spare_bytes);
  bytes_.resize(bytes_.capacity());
}

}  // namespace tarn::detail
