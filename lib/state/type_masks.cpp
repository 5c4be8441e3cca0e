#include <algorithm>
#include <utility>

#include <tarn/state/type_masks.hpp>

namespace tarn::detail {

void TypeMasks::mark_each(std::span<const std::uint32_t> indices, ComponentId id) noexcept {
  for (const std::uint32_t index : indices) mark(index, id);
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
