#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <tarn/core/first_error.hpp>
#include <tarn/state/type_masks.hpp>
#include <tarn/storage/stretches.hpp>

namespace tarn::detail {
namespace {

/// Each type that only some of a page's entities have costs the others a look-up when they die.
constexpr std::uint32_t most_extras = 4;

}  // namespace

bool TypeMasks::mark_new(std::size_t index, ComponentId id) noexcept {
  Page& page = pages_[index / slot_page];
  if (index % slot_page != 0 && ++page.extras > most_extras) separate(index / slot_page);
  page.octets != nullptr ? set_bit(page, index, bit_of(id)) : void(page.shared |= mask_of(id));
  return page.octets != nullptr;
}

template <class Id>
void TypeMasks::mark_all(std::span<const Id> ids, ComponentId id) noexcept {
  const auto mark_stretch = [&](std::size_t index, std::size_t count) {
    for (const std::size_t end = index + count; index < end; ++index) {
      mark(index, id);
      if (pages_[index / slot_page].octets == nullptr) index |= slot_page - 1;
    }
  };
  for_each_stretch(ids, mark_stretch, [&](std::uint32_t index) { mark(index, id); });
}

void TypeMasks::mark_each(std::span<const std::uint32_t> indices, ComponentId id) noexcept {
  mark_all(indices, id);
}

void TypeMasks::mark_each(std::span<const Entity> entities, ComponentId id) noexcept {
  mark_all(entities, id);
}

void TypeMasks::fill(std::size_t first, std::size_t count, TypeMask mask) noexcept {
  for (std::size_t index = first; index < first + count; ++index) {
    const Page& page = pages_[index / slot_page];
    for (TypeMask left = mask & ~page.shared; left != 0 && page.octets == nullptr;
         left &= left - 1) {
      mark_new(index, static_cast<ComponentId>(std::countr_zero(left)));
    }
    page.octets != nullptr ? store(page, index, mask) : void(index |= slot_page - 1);
  }
}

void TypeMasks::spread(Page& page) noexcept {
  if (!allocate(page)) return;
  for (std::size_t index = 0; index < slot_page; ++index) store(page, index, page.shared);
}

void TypeMasks::share_if_alike(std::size_t page, std::size_t count) noexcept {
  if (pages_[page].octets == nullptr) return;
  const TypeMask all = union_of(page, count);
  const auto extras = static_cast<std::uint32_t>(std::popcount(all & ~of(page * slot_page)));
  if (extras > most_extras) return;
  share(pages_[page], all);
  pages_[page].extras = extras;
}

void TypeMasks::grow(std::size_t pages) {
  if (pages > pages_.size()) pages_.resize(pages);
}

void TypeMasks::shrink_to(std::size_t pages) {
  for (; pages_.size() > pages; pages_.pop_back()) share(pages_.back(), 0);
  pages_.shrink_to_fit();
}

void TypeMasks::widen(std::size_t types) noexcept {
  const std::uint32_t narrow = shift_;
  std::uint32_t wide = narrow;
  while ((8U << wide) < std::min<std::size_t>(types, mask_bits)) ++wide;
  for (std::size_t at = 0; wide != narrow && at < pages_.size(); ++at) {
    if (pages_[at].octets == nullptr) continue;
    std::array<TypeMask, slot_page> masks{};
    shift_ = narrow;
    for (std::size_t index = 0; index < slot_page; ++index)
      masks[index] = of((at * slot_page) + index);
    share(pages_[at], union_of(at, slot_page));
    shift_ = wide;
    if (!allocate(pages_[at])) continue;
    for (std::size_t index = 0; index < slot_page; ++index) store(pages_[at], index, masks[index]);
  }
  shift_ = wide;
}

void TypeMasks::copy_from(const TypeMasks& other, std::size_t pages) noexcept {
  for (std::size_t at = 0; at < pages_.size(); ++at) {
    Page& page = pages_[at];
    const Page source = at < pages ? other.pages_[at] : Page{};
    if (page.octets == nullptr && source.octets == nullptr) {
      page = source;
    } else if (page.octets == nullptr && !allocate(page)) {
      page.shared = other.union_of(at, slot_page);
    } else if (source.octets != nullptr && shift_ == other.shift_) {
      std::copy_n(source.octets, page_bytes(), page.octets);
    } else if (at < pages) {
      for (std::size_t index = 0; index < slot_page; ++index) {
        store(page, index, other.of((at * slot_page) + index));
      }
    }
  }
}

void TypeMasks::reset_all() noexcept {
  for (Page& page : pages_) share(page, 0);
}

MemoryUsage TypeMasks::memory_usage() const noexcept {
  const auto own = std::ranges::count_if(pages_, [](const Page& page) { return page.octets; });
  return heap_bytes(pages_) + MemoryUsage{static_cast<std::size_t>(own) * page_bytes()};
}

TypeMask TypeMasks::union_of(std::size_t page, std::size_t count) const noexcept {
  TypeMask all = 0;
  for (std::size_t index = 0; index < count; ++index) all |= of((page * slot_page) + index);
  return all;
}

bool TypeMasks::allocate(Page& page) noexcept {
  return FirstError().attempt([&] {
    page.octets = static_cast<Octet*>(pages_.memory().allocate(page_bytes(), alignof(TypeMask)));
  });
}

void TypeMasks::share(Page& page, TypeMask mask) noexcept {
  if (page.octets != nullptr)
    pages_.memory().deallocate(page.octets, page_bytes(), alignof(TypeMask));
  page = {.shared = mask};
}

}  // namespace tarn::detail
