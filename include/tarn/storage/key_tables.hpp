// From a key to its holders, which are entities or pools. Each table has one write, `move`, which
// allocates first and so changes nothing if it throws. A null key is none.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <boost/container/set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/entity.hpp>
#include <tarn/core/equality.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/sort_number.hpp>

namespace tarn::detail {

struct KeyHash {
  template <class Key>
  std::size_t operator()(const Key& key) const {
    if constexpr (NumberKey<Key>) {
      return static_cast<std::size_t>(sort_number(key));
    } else {
      return detail::hash_of(key);
    }
  }
};

struct KeyEqual {
  template <class Key>
  bool operator()(const Key& a, const Key& b) const {
    if constexpr (NumberKey<Key>) {
      return sort_number(a) == sort_number(b);
    } else {
      return detail::same_value(a, b);
    }
  }
};

/// The standard containers declare an `==` even if their parts have none.
template <class Key>
consteval bool has_equals() {
  if constexpr (LibraryType<Key>) {
    return std::equality_comparable<Key> && []<class... Part>(TypeList<Part...>) {
      return (has_equals<Part>() && ...);
    }(Parts<Key>{});
  }
  return std::equality_comparable<Key>;
}

/// Null for a key that is not equal to itself, as a NaN. No table holds one.
template <class Key>
[[nodiscard]] const Key* findable(const Key& key) {
  if constexpr (std::is_floating_point_v<Key> && NumberKey<Key>) {
    if (sort_number(key) > sort_number(static_cast<Key>(infinite))) return nullptr;
  } else if constexpr (has_equals<Key>() && !std::is_convertible_v<Key, std::string_view>) {
    if (!(key == key)) return nullptr;  // NOLINT(misc-redundant-expression)
  }
  return std::addressof(key);
}

template <class Key, class Value>
using KeyMap = boost::unordered_flat_map<Key, Value, KeyHash, KeyEqual,
                                         Allocator<std::pair<const Key, Value>>>;

template <class Key, class Value>
[[nodiscard]] MemoryUsage map_bytes(const KeyMap<Key, Value>& map) noexcept {
  return usage_of(map.size(), map.bucket_count(), sizeof(std::pair<Key, Value>) + 1);
}

/// One holder for each key.
template <class Key>
class UniqueKeys {
 public:
  UniqueKeys(std::string_view type, Memory memory) noexcept
      : type_(type), holders_(Allocator<std::byte>(memory)) {}

  void move(Entity holder, const Key* from, const Key* to) {
    if (to != nullptr) {
      const auto [found, fresh] = holders_.try_emplace(*to, holder);
      if (!fresh && found->second.index() == holder.index()) return;
      if (!fresh) raise_key_taken(to_string(holder), type_, to_string(found->second));
    }
    if (from != nullptr) holders_.erase(*from);
  }
  [[nodiscard]] Entity holder(const Key& key) const {
    const auto found = holders_.find(key);
    return found != holders_.end() ? found->second : Entity{};
  }
  void for_each(const Key& key, const auto& fn) const {
    if (const Entity found = holder(key)) fn(found.index());
  }

  void clear() noexcept { holders_.clear(); }
  void shrink_to_fit() { holders_.rehash(0); }
  [[nodiscard]] std::size_t size() const noexcept { return holders_.size(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return map_bytes(holders_); }

 private:
  std::string_view type_;
  KeyMap<Key, Entity> holders_;
};

/// A key leads to one of its holders. Those that have had company are in a ring with it.
template <class Key>
class EqualKeys {
 public:
  EqualKeys(std::string_view /*type*/, Memory memory) noexcept
      : firsts_(Allocator<std::byte>(memory)), rings_(Allocator<std::byte>(memory)) {}

  void move(Entity holder, const Key* from, const Key* to) {
    if (from != nullptr && to != nullptr && KeyEqual{}(*from, *to)) return;
    const std::uint32_t id = holder.index();
    const std::uint32_t first = to != nullptr ? firsts_.try_emplace(*to, id).first->second : id;
    if (first != id) {
      for (const std::uint32_t one : {first, id}) rings_.try_emplace(one, Neighbours{one, one});
    }
    if (from != nullptr) leave(*from, id);
    if (first == id) return void(rings_.erase(id));
    const std::uint32_t last = std::exchange(ring(first).previous, id);
    ring(last).next = id;
    ring(id) = {last, first};
  }
  void for_each(const Key& key, const auto& fn) const {
    const auto found = firsts_.find(key);
    if (found == firsts_.end()) return;
    std::uint32_t id = found->second;
    do {
      fn(id);
      id = neighbours(id).next;
    } while (id != found->second);
  }

  void clear() noexcept {
    firsts_.clear();
    rings_.clear();
  }
  void shrink_to_fit() {
    firsts_.rehash(0);
    rings_.rehash(0);
  }
  /// O(holders).
  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    for (const auto& entry : firsts_) for_each(entry.first, [&count](std::uint32_t) { ++count; });
    return count;
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return map_bytes(firsts_) + map_bytes(rings_);
  }

 private:
  struct Neighbours {
    std::uint32_t previous;
    std::uint32_t next;
  };

  Neighbours& ring(std::uint32_t id) { return rings_.find(id)->second; }
  [[nodiscard]] Neighbours neighbours(std::uint32_t id) const {
    const auto found = rings_.find(id);
    return found != rings_.end() ? found->second : Neighbours{id, id};
  }
  void leave(const Key& key, std::uint32_t id) {
    const auto [previous, next] = neighbours(id);
    if (next == id) return void(firsts_.erase(key));
    ring(previous).next = next;
    ring(next).previous = previous;
    if (const auto found = firsts_.find(key); found != firsts_.end()) found->second = next;
  }

  KeyMap<Key, std::uint32_t> firsts_;
  KeyMap<std::uint32_t, Neighbours> rings_;
};

/// A tree of pairs of a key and a holder.
template <class Key>
class RangeKeys {
 public:
  RangeKeys(std::string_view /*type*/, Memory memory) noexcept
      : entries_(Allocator<Entry>(memory)) {}

  void move(Entity holder, const Key* from, const Key* to) {
    if (to != nullptr && !entries_.insert(Entry{*to, holder.index()}).second) return;
    if (from == nullptr) return;
    const auto found = entries_.find(Place{*from, holder.index()});
    if (found != entries_.end()) entries_.erase(found);
  }
  void for_each(const Key& key, const auto& fn) const { for_each(key, key, fn); }
  void for_each(const Key& least, const Key& most, const auto& fn) const {
    auto at = entries_.lower_bound(Place{least, 0});
    for (; at != entries_.end() && !(most < at->key); ++at) fn(at->id);
  }

  void clear() noexcept { entries_.clear(); }
  void shrink_to_fit() noexcept {}
  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return {entries_.size() * (sizeof(Entry) + (3 * sizeof(void*)))};
  }

 private:
  struct Entry {
    Key key;
    std::uint32_t id;
  };
  struct Place {
    const Key& key;
    std::uint32_t id;
  };
  struct Before {
    using is_transparent = void;
    bool operator()(const auto& a, const auto& b) const {
      return a.key < b.key || (!(b.key < a.key) && a.id < b.id);
    }
  };

  boost::container::set<Entry, Before, Allocator<Entry>> entries_;
};

}  // namespace tarn::detail
