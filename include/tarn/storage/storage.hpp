// What a storage is, and which one a type gets.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include <tarn/core/entity.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/fwd.hpp>
#include <tarn/storage/index_for.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn {

template <class Derived, class T>
class StorageBase;

namespace detail {

template <class S>
using ValueOf = typename S::value_type;

template <class S>
concept HasSet = requires(S& storage, Entity entity, ValueOf<S> value) {
  storage.set(entity, std::move(value));
};

template <class S, class... Args>
concept HasEmplace = requires(S& storage, Entity entity, Args&&... args) {
  storage.emplace(entity, std::forward<Args>(args)...);
};

}  // namespace detail

/// Holds at most one value per entity index, in rows. Derive from `StorageBase` and write these
/// primitives; docs/custom-storages.md gives their rules. A storage of values that cannot be moved
/// has `emplace` in place of `set`.
template <class S>
concept Storage = ComponentValue<detail::ValueOf<S>> &&
                  std::derived_from<S, StorageBase<S, detail::ValueOf<S>>> &&
                  requires(S& storage, const S& view, Entity entity, std::size_t row) {
                    { view.indices() } -> std::same_as<const SparseIntSet&>;
                    { view.value_at(row) } -> std::same_as<const detail::ValueOf<S>&>;
                    { storage.remove(entity) } -> std::same_as<bool>;
                    storage.swap_rows(row, row);
                    storage.clear();
                  } &&
                  (detail::HasSet<S> || (!detail::Movable<detail::ValueOf<S>> &&
                                         (detail::HasEmplace<S> || S::emplaces_immovable_values)));

/// A storage whose values can be edited through a reference.
template <class S>
concept WritableStorage = Storage<S> && requires(S& storage, std::size_t row) {
  { storage.value_at(row) } -> std::same_as<detail::ValueOf<S>&>;
};

namespace detail {

/// `S`, or if `T` has inherited that from a base, the same kind of storage for `T`.
template <class S, class T>
struct Rebound : std::type_identity<S> {};
template <template <class> class Kind, class Base, class T>
  requires(std::is_base_of_v<Base, T> && !std::same_as<Kind<Base>, PooledComponent<Base>>)
struct Rebound<Kind<Base>, T> : std::type_identity<Kind<T>> {};
template <class Base, Dedup dedup, class T>
  requires(std::is_base_of_v<Base, T>)
struct Rebound<PooledComponent<Base, dedup>, T> : std::type_identity<PooledComponent<T, dedup>> {};

}  // namespace detail

/// The storage that a Ledger uses for `T`: `T::tarn_storage` if there is one, else `Component<T>`,
/// or with a key `IndexedComponent<T>`. A type that inherits `tarn_storage` gets a storage of that
/// kind for itself. Specialise it for a type that you cannot edit.
template <class T>
struct storage_for {
  using type = std::conditional_t<Indexed<T>, IndexedComponent<T>, Component<T>>;
};

template <class T>
  requires requires { typename T::tarn_storage; }
struct storage_for<T> {
  using type = typename detail::Rebound<typename T::tarn_storage, std::remove_cv_t<T>>::type;
};

template <class T>
using storage_for_t = typename storage_for<T>::type;

namespace detail {

template <class S>
inline constexpr bool is_pooled_storage = false;
template <class T, Dedup dedup>
inline constexpr bool is_pooled_storage<PooledComponent<T, dedup>> = true;

}  // namespace detail

/// A component type that lives in a `PooledComponent`.
template <class T>
concept Pooled = detail::is_pooled_storage<storage_for_t<T>>;

}  // namespace tarn
