#include <algorithm>
#include <cstring>
#include <string>

#include <tarn/changes/digest.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::changes {

void Digest::add_bytes(const void* bytes, std::size_t size) noexcept {
  const auto* next = static_cast<const std::byte*>(bytes);
  while (size != 0) {
    const std::size_t taken = std::min(size, sizeof waiting_ - waiting_bytes_);
    std::uint64_t word = 0;
    taken == sizeof word ? std::memcpy(&word, next, sizeof word) : std::memcpy(&word, next, taken);
    waiting_ |= word << (8 * waiting_bytes_);
    waiting_bytes_ = (waiting_bytes_ + taken) % sizeof word;
    if (waiting_bytes_ == 0) add_word(std::exchange(waiting_, 0));
    next += taken;
    size -= taken;
  }
}

void Digest::add(std::string_view text) noexcept {
  add(text.size());
  add_bytes(text.data(), text.size());
}

void Digest::add(const Type& type, const void* value, Renaming rename) {
  const Kind kind = type.kind();
  if (kind == Kind::entity) return add(rename(*static_cast<const Entity*>(value)));
  if (kind == Kind::string) return add(*static_cast<const std::string*>(value));
  if (kind == Kind::opaque && internals(type).functions.hash) {
    return add(internals(type).functions.hash(value));
  }
  if (kind <= Kind::enumeration || kind == Kind::opaque) return add_bytes(value, type.size());
  if (is_keyed(kind)) {
    std::uint64_t sum = 0;  // since other handles would give the keys another order
    for (const MapEntry& entry : type.entries(value)) {
      Digest one;
      one.add(type.key(), entry.key, rename);
      if (entry.value != nullptr) one.add(type.element(), entry.value, rename);
      sum += one.result();
    }
    return add(sum);
  }
  if (kind == Kind::vector || kind == Kind::optional) add(type.count(value));
  if (const Field* held = kind == Kind::variant ? type.held(value) : nullptr) {
    add(static_cast<std::uint64_t>(held - type.alternatives().data()));
  }
  any_part(type, value,
           [&](const Type& part, const void* at) { return add(part, at, rename), false; });
}

}  // namespace tarn::detail::changes
