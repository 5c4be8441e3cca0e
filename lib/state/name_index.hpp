// Finds types by name, which files and the C API do for each type and each call.
//
// It only narrows a search. A place is noted before its type takes the name, and may outlast that,
// so a caller checks what it finds, and a change that fails needs no undoing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/memory.hpp>

namespace tarn::detail {

class NameIndex {
 public:
  void note(std::string_view name, std::size_t place) {
    auto& places = by_hash_[hash_of(name)];
    const auto at = std::ranges::lower_bound(places, place);
    if (at == places.end() || *at != place) places.insert(at, place);
  }

  void forget(std::string_view name, std::size_t place) noexcept {
    const auto found = by_hash_.find(hash_of(name));
    if (found != by_hash_.end()) std::erase(found->second, place);
  }

  /// The first of `all` that may have this name and `matches`, or null.
  template <class List>
  [[nodiscard]] auto* find(std::string_view name, const List& all, const auto& matches) const {
    const auto found = by_hash_.find(hash_of(name));
    if (found != by_hash_.end()) {
      for (const std::size_t place : found->second) {
        if (place < all.size() && matches(*all[place])) return all[place].get();
      }
    }
    return decltype(all[0].get()){};
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    MemoryUsage bytes{by_hash_.bucket_count() * (sizeof(*by_hash_.begin()) + 1)};
    for (const auto& [hash, places] : by_hash_) bytes += heap_bytes(places);
    return bytes;
  }

 private:
  static std::size_t hash_of(std::string_view name) noexcept {
    return std::hash<std::string_view>{}(name);
  }

  boost::unordered_flat_map<std::size_t, std::vector<std::size_t>> by_hash_;
};

}  // namespace tarn::detail
