// The families of standard and Boost types that tarn looks into. They are known by their members,
// so that none of their headers is needed. A user's type that has the same members may hold more
// than these show, and so belongs to no family.
#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include <tarn/core/type_hash.hpp>

namespace tarn::detail {

template <class T>
concept LibraryType = std::is_class_v<T> &&
                      (type_name<T>.starts_with("std::") || type_name<T>.starts_with("boost::"));

/// A map or a set, with each key once.
template <class T>
concept KeyedType = LibraryType<T> && requires(T& all, typename T::value_type& one) {
  typename T::key_type;
  all.insert(std::move(one)).second;
};

template <class T>
concept MapType = KeyedType<T> && requires { typename T::mapped_type; };

/// A vector, a deque or a list.
template <class T>
concept ListType = LibraryType<T> && requires(T& all, typename T::value_type& one) {
  all.emplace_back(std::move(one));
};

template <class T>
concept DurationType = LibraryType<T> && requires(const T& time) {
  T::period::den;
  { time.count() } -> std::same_as<typename T::rep>;
} && std::is_arithmetic_v<typename T::rep>;

template <class T>
concept BitsetType = LibraryType<T> && requires(const T& bits) { bits.to_ullong(); };

/// Owns one object or none, whose type is known: it cannot be of a derived class.
template <class T>
concept BoxType = std::same_as<T, std::unique_ptr<typename T::element_type>> &&
                  requires { sizeof(typename T::element_type); } &&
                  !(std::is_polymorphic_v<typename T::element_type> &&
                    !std::is_final_v<typename T::element_type>);

}  // namespace tarn::detail
