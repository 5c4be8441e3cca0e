// Which key a type declares. What a key needs is in <tarn/keys.hpp>, so other programs lack it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <tarn/core/memory.hpp>

namespace tarn {

/// The key of `T`: `T::tarn_index` if there is one, which is an `EqualKey`, a `UniqueKey` or a
/// `RangeKey`. Specialise it for a type that you cannot edit.
template <class T>
struct index_for {
  using type = void;
};

template <class T>
  requires requires { typename T::tarn_index; }
struct index_for<T> {
  using type = typename T::tarn_index;
};

/// A component type that declares a key.
template <class T>
concept Indexed = !std::is_void_v<typename index_for<T>::type>;

namespace detail {

enum class KeyKind : std::uint8_t { none, equal, unique, range };

/// The `Keys` of a type that has none, so that a call which needs one gives only its own error.
struct NoKeys {
  struct Key {
    template <class Any>
    Key(const Any& /*key*/) noexcept {}
  };
  struct OfPools {
    explicit OfPools(Memory /*memory*/) noexcept {}
    void touch(std::uint32_t /*pool*/) noexcept {}
    void touch_all() noexcept {}
    [[nodiscard]] static MemoryUsage memory_usage() noexcept { return {}; }
  };
  static constexpr KeyKind kind = KeyKind::none;
};

template <class T>
struct KeysFor : std::type_identity<NoKeys> {};
template <Indexed T>
struct KeysFor<T> : std::type_identity<typename index_for<T>::type::template For<T>> {};

template <class T>
using KeysOf = typename KeysFor<std::remove_const_t<T>>::type;

}  // namespace detail

/// The type of the key of `T`. Text is a `std::string`, however the type gives it.
template <class T>
using key_of_t = typename detail::KeysOf<T>::Key;

}  // namespace tarn
