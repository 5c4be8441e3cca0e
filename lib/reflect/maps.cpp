// Maps and sets. A run-time one is a sorted vector of keys, and beside it a vector of values.
#include <algorithm>
#include <numeric>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>

#include "cells.hpp"
#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

class RuntimeMap {
 public:
  RuntimeMap(const Type& type, const void* map)
      : key_(&type.key()),
        element_(internals(type).element),
        cells_(static_cast<Cells*>(mutable_address(map))) {}

  [[nodiscard]] std::size_t size() const noexcept { return cells_[0].size; }
  [[nodiscard]] MapEntry operator[](std::size_t at) const noexcept {
    return {cells_[0].at(*key_, at), element_ != nullptr ? cells_[1].at(*element_, at) : nullptr};
  }

  /// Where the key is or would go, and whether it is there.
  [[nodiscard]] std::pair<std::size_t, bool> place_of(const void* key) const {
    const auto order = [&](std::size_t at) { return order_of(*key_, (*this)[at].key, key); };
    std::size_t first = 0;
    for (std::size_t end = size(); first < end;) {
      const std::size_t middle = first + ((end - first) / 2);
      std::is_lt(order(middle)) ? first = middle + 1 : end = middle;
    }
    return {first, first < size() && std::is_eq(order(first))};
  }

  /// Moves the entry's value in, or without one gives the key a default value.
  void append(const MapEntry& entry) const {
    Undo undo([this, before = size()] { truncate(before); });
    cells_[0].append_copy(*key_, Memory{}, entry.key);
    if (element_ != nullptr) cells_[1].append(*element_, Memory{}, entry.value);
    undo.dismiss();
  }
  /// The entries in between shift by one.
  void move(std::size_t from, std::size_t to) const {
    while (from != to) {
      const MapEntry a = (*this)[from];
      const MapEntry b = (*this)[from < to ? ++from : --from];
      swap(*key_, a.key, b.key);
      if (element_ != nullptr) swap(*element_, a.value, b.value);
    }
  }
  void truncate(std::size_t count) const noexcept {
    cells_[0].truncate(*key_, count);
    if (element_ != nullptr) cells_[1].truncate(*element_, count);
  }

 private:
  static void swap(const Type& type, const void* a, const void* b) {
    internals(type).ops.swap(internals(type).ops, mutable_address(a), mutable_address(b));
  }

  const Type* key_;
  const Type* element_;
  Cells* cells_;
};

/// Of equal keys, the last stays if it `drops_repeats`.
std::vector<MapEntry> sorted_by_key(const Type& key, std::vector<MapEntry> entries,
                                    bool drops_repeats) {
  const auto order = [&key](const MapEntry& a, const MapEntry& b) {
    return order_of(key, a.key, b.key);
  };
  const auto out_of_order = [&](const MapEntry& a, const MapEntry& b) {
    return std::is_gteq(order(a, b));
  };
  if (std::ranges::adjacent_find(entries, out_of_order) == entries.end()) return entries;
  std::vector<const MapEntry*> places(entries.size());
  std::iota(places.begin(), places.end(), entries.data());
  std::ranges::sort(places, [&](const MapEntry* a, const MapEntry* b) {
    const std::strong_ordering by_key = order(*a, *b);
    return std::is_eq(by_key) ? a < b : std::is_lt(by_key);
  });
  std::vector<MapEntry> sorted;
  sorted.reserve(places.size());
  for (const MapEntry* entry : places) {
    if (drops_repeats && !sorted.empty() && std::is_eq(order(sorted.back(), *entry)))
      sorted.pop_back();
    sorted.push_back(*entry);
  }
  return sorted;
}

/// Null for a run-time type.
const NativeType* native_map(const Type& type) {
  static_cast<void>(type.key());
  return internals(type).native;
}

}  // namespace
}  // namespace detail

const Type& Type::key() const {
  if (data_.key == nullptr) detail::raise(ErrorCode::invalid_argument, {name(), " has no keys"});
  return *data_.key;
}

std::vector<MapEntry> Type::entries(const void* map) const {
  const detail::NativeType* native = detail::native_map(*this);
  std::vector<MapEntry> all(count(map));
  if (native != nullptr) {
    native->list(detail::mutable_address(map), all.data());
    all = detail::sorted_by_key(key(), std::move(all), false);
  } else {
    const detail::RuntimeMap own(*this, map);
    for (std::size_t at = 0; at < all.size(); ++at) all[at] = own[at];
  }
  return all;
}

MapEntry Type::find(const void* map, const void* key) const {
  if (const auto* native = detail::native_map(*this)) {
    return native->find(detail::mutable_address(map), key);
  }
  const detail::RuntimeMap own(*this, map);
  const auto [place, found] = own.place_of(key);
  return found ? own[place] : MapEntry{};
}

MapEntry Type::insert(void* map, const void* key) const {
  if (const auto* native = detail::native_map(*this)) {
    if (native->insert != nullptr) return native->insert(map, key);
    detail::raise(ErrorCode::invalid_argument, {element().name(), " has no default value"});
  }
  const detail::RuntimeMap own(*this, map);
  const auto [place, found] = own.place_of(key);
  if (!found) {
    own.append({key});
    own.move(own.size() - 1, place);
  }
  return own[place];
}

bool Type::erase(void* map, const void* key) const {
  if (const auto* native = detail::native_map(*this)) return native->erase(map, key);
  const detail::RuntimeMap own(*this, map);
  const auto [place, found] = own.place_of(key);
  if (!found) return false;
  own.move(place, own.size() - 1);
  own.truncate(own.size() - 1);
  return true;
}

std::size_t Type::assign(void* map, std::vector<MapEntry> entries) const {
  const std::size_t given = entries.size();
  entries = detail::sorted_by_key(key(), std::move(entries), true);
  if (data_.native != nullptr) {
    data_.native->assign(map, entries);
  } else {
    const detail::ValueBox filled(data_.ops);
    for (const MapEntry& entry : entries) detail::RuntimeMap(*this, filled.get()).append(entry);
    detail::move_over(*this, map, filled.get());
  }
  return given - count(map);
}

}  // namespace tarn
