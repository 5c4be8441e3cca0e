#include <algorithm>
#include <utility>

#include <tarn/state/type_masks.hpp>
#include <tarn/storage/stretches.hpp>

namespace tarn::detail {

template <class Id>
void TypeMasks::mark_all(std::span<const Id> ids, ComponentId id) noexcept {
  const auto mark_one = [&](std::uint32_t index) { mark(index, id); };
  if (shift_ != 0) {
    for (const Id each : ids) mark_one(index_of(each));
    return;
  }
  const auto mark_stretch = [&, bit = 1U << bit_of(id)](std::uint32_t first, std::uint32_t count) {
    for (Octet& octet : std::span(&octets_[first], count)) {
      octet = static_cast<Octet>(static_cast<unsigned>(octet) | bit);
    }
  };
  for_each_stretch(ids, mark_stretch, mark_one);
}

void TypeMasks::mark_each(std::span<const std::uint32_t> indices, ComponentId id) noexcept {
  mark_all(indices, id);
}

void TypeMasks::mark_each(std::span<const Entity> entities, ComponentId id) noexcept {
  mark_all(entities, id);
}

void TypeMasks::fill(std::size_t first, std::size_t count, TypeMask mask) noexcept {
  const auto fill_with = [&, octets = octets_.data()]<class Word>(Word word) {
    for (std::size_t index = first; index < first + count; ++index) {
      std::memcpy(octets + (index * sizeof(Word)), &word, sizeof(Word));
    }
  };
  if (shift_ == 0) return fill_with(static_cast<std::uint8_t>(mask));
  if (shift_ == 1) return fill_with(static_cast<std::uint16_t>(mask));
  return shift_ == 2 ? fill_with(static_cast<std::uint32_t>(mask)) : fill_with(mask);
}

void TypeMasks::grow(std::size_t entities) {
  if (entities > size()) octets_.resize(entities << shift_);
}

void TypeMasks::widen(std::size_t types) {
  TypeMasks wide(octets_.memory());
  while ((8U << wide.shift_) < std::min<std::size_t>(types, mask_bits)) ++wide.shift_;
  if (wide.shift_ <= shift_) return;
  wide.grow(size());
  wide.copy_from(*this, size());
  *this = std::move(wide);
}

void TypeMasks::copy_from(const TypeMasks& other, std::size_t count) noexcept {
  if (shift_ == other.shift_) {
    std::fill(std::copy_n(other.octets_.begin(), count << shift_, octets_.begin()), octets_.end(),
              Octet{});
    return;
  }
  std::ranges::fill(octets_, Octet{});
  const std::size_t width = std::size_t{1} << std::min(shift_, other.shift_);
  for (std::size_t index = 0; index < count; ++index) {
    std::copy_n(&other.octets_[index << other.shift_], width, &octets_[index << shift_]);
  }
}

TypeMasks TypeMasks::prefix(std::size_t entities) const {
  TypeMasks result(octets_.memory());
  result.shift_ = shift_;
  result.grow(entities);
  result.copy_from(*this, entities);
  return result;
}

}  // namespace tarn::detail
