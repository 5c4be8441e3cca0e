// The operations on a C++ container, variant or struct, behind pointers that do not name its type.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <tarn/core/library_types.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail {

template <class T>
concept VectorType = is_instance_of<T, std::vector> && !std::same_as<typename T::value_type, bool>;

template <class T>
T& object_at(void* value) noexcept {
  return *static_cast<T*>(value);
}

template <class T>
consteval void add_vector_ops(NativeType& native) {
  native.count = [](void* vector) { return object_at<T>(vector).size(); };
  native.data = [](void* vector) -> void* { return object_at<T>(vector).data(); };
  if constexpr (std::is_default_constructible_v<typename T::value_type>) {
    native.resize = [](void* vector, std::size_t count) { object_at<T>(vector).resize(count); };
  }
}

/// For `std::optional` and `std::unique_ptr`.
template <class T, class Element = std::remove_cvref_t<decltype(*std::declval<T&>())>>
consteval void add_optional_ops(NativeType& native) {
  native.count = [](void* optional) -> std::size_t { return object_at<T>(optional) ? 1 : 0; };
  native.data = [](void* optional) -> void* { return untyped(*object_at<T>(optional)); };
  if constexpr (std::is_default_constructible_v<Element>) {
    native.resize = [](void* optional, std::size_t count) {
      if (count == 0) return object_at<T>(optional).reset();
      if constexpr (BoxType<T>) {
        object_at<T>(optional) = std::make_unique<Element>();
      } else {
        object_at<T>(optional).emplace();
      }
    };
  }
}

template <class T, std::size_t... I>
consteval void add_variant_ops(NativeType& native, std::index_sequence<I...> /*alternatives*/) {
  native.count = [](void* variant) { return object_at<T>(variant).index(); };
  native.data = [](void* variant) {
    return std::visit([](auto& held) { return untyped(held); }, object_at<T>(variant));
  };
  if constexpr ((std::is_default_constructible_v<std::variant_alternative_t<I, T>> && ...)) {
    native.resize = [](void* variant, std::size_t index) {
      ((index == I ? void(object_at<T>(variant).template emplace<I>()) : void()), ...);
    };
  }
}

template <class T>
MapEntry entry_of(const typename T::value_type& entry) noexcept {
  if constexpr (MapType<T>) {
    return {std::addressof(entry.first), untyped(entry.second)};
  } else {
    return {std::addressof(entry), nullptr};
  }
}

/// The entries may be the container's own. They go in at once, which a flat one needs for speed.
template <class T, class Key = typename T::key_type>
void assign_entries(void* container, std::span<const MapEntry> entries) {
  const auto key_of = [](const MapEntry& entry) { return *static_cast<const Key*>(entry.key); };
  const auto take = [&](const MapEntry& entry) {
    if constexpr (MapType<T>) {
      using Mapped = typename T::mapped_type;
      return std::pair<Key, Mapped>(key_of(entry), std::move(object_at<Mapped>(entry.value)));
    } else {
      return key_of(entry);
    }
  };
  Vector<decltype(take(entries[0]))> taken;
  taken.reserve(entries.size());
  for (const MapEntry& entry : entries) taken.push_back(take(entry));
  object_at<T>(container).clear();
  object_at<T>(container).insert(std::make_move_iterator(taken.begin()),
                                 std::make_move_iterator(taken.end()));
}

template <class T, class Key = typename T::key_type>
consteval void add_keyed_ops(NativeType& native) {
  static_assert(Copyable<Key>, "tarn: the key of a reflected map or set must be copyable");
  native.count = [](void* all) -> std::size_t { return object_at<T>(all).size(); };
  native.list = [](void* all, MapEntry* out) {
    for (const auto& entry : object_at<T>(all)) *out++ = entry_of<T>(entry);
  };
  native.assign = assign_entries<T>;
  native.find = [](void* all, const void* key) {
    const auto found = object_at<T>(all).find(*static_cast<const Key*>(key));
    return found != object_at<T>(all).end() ? entry_of<T>(*found) : MapEntry{};
  };
  native.erase = [](void* all, const void* key) {
    return object_at<T>(all).erase(Key(*static_cast<const Key*>(key))) != 0;
  };
  if constexpr (!MapType<T>) {
    native.insert = [](void* set, const void* key) {
      return entry_of<T>(*object_at<T>(set).insert(*static_cast<const Key*>(key)).first);
    };
  } else if constexpr (std::is_default_constructible_v<typename T::mapped_type>) {
    native.insert = [](void* map, const void* key) {
      return entry_of<T>(*object_at<T>(map).try_emplace(*static_cast<const Key*>(key)).first);
    };
  }
}

template <class T>
consteval NativeType make_native_type() {
  NativeType native{
      .key = &type_key<T>, .ops = &value_ops<T>, .trivial = std::is_trivially_copyable_v<T>};
  if constexpr (VectorType<T>) {
    add_vector_ops<T>(native);
  } else if constexpr (is_instance_of<T, std::optional> || BoxType<T>) {
    add_optional_ops<T>(native);
  } else if constexpr (is_instance_of<T, std::variant>) {
    add_variant_ops<T>(native, std::make_index_sequence<std::variant_size_v<T>>{});
  } else if constexpr (KeyedType<T>) {
    add_keyed_ops<T>(native);
  }
  return native;
}

template <class T>
inline constexpr NativeType native_type = make_native_type<T>();

}  // namespace tarn::detail
