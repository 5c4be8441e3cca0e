#include <utility>

#include <tarn/state/type_map.hpp>

namespace tarn::detail {
namespace {

constexpr std::size_t first_size = 32;
/// Few types then collide, and so leave the inlined path.
constexpr std::size_t slots_per_entry = 8;

}  // namespace

TypeMap::TypeMap(Memory memory) : slots_(memory) {
  slots_.resize(first_size);
  last_ = first_size - 1;
}

void TypeMap::insert(const TypeKey& key, void* value) {
  if ((size_ + 1) * slots_per_entry > slots_.size()) {
    FlatArray<Slot> larger(slots_.memory());
    larger.resize(2 * slots_.size());
    const auto old = std::exchange(slots_, std::move(larger));
    last_ = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.key != nullptr) place(slot);
    }
  }
  place({.key = &key, .value = value});
  ++size_;
}

void* TypeMap::search(const TypeKey& key) const noexcept {
  void* namesake = nullptr;
  for (std::size_t at = key.hash & last_; slots_[at].key != nullptr; at = (at + 1) & last_) {
    if (slots_[at].key == &key) return slots_[at].value;
    if (namesake == nullptr && same_type(*slots_[at].key, key)) namesake = slots_[at].value;
  }
  return namesake;
}

void TypeMap::place(Slot entry) noexcept {
  std::size_t at = entry.key->hash & last_;
  while (slots_[at].key != nullptr) at = (at + 1) & last_;
  slots_[at] = entry;
}

}  // namespace tarn::detail
