// Look-ups by key. As those of one entity, they see the writes that wait.
#pragma once

#include <cstddef>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/ledger/reads.hpp>

namespace tarn::detail {

/// Calls `fn` with live entities, some more than once, among which are all that wait to get a key
/// with this hash.
void for_each_waiting(const World& world, const ComponentColumn& column, std::size_t hash,
                      FunctionRef<void(Entity)> fn);

/// Of those and `stored`, the one whose value `has_key` once the queue has been applied, or null.
[[nodiscard]] Entity final_holder(const World& world, const ComponentColumn& column, Entity stored,
                                  std::size_t hash, FunctionRef<bool(const void*)> has_key);
/// The same, or failing that one whose value is due to go.
[[nodiscard]] Entity readable_holder(const World& world, const ComponentColumn& column,
                                     Entity stored, std::size_t hash,
                                     FunctionRef<bool(const void*)> has_key);

/// `column` may be null.
template <class T>
[[nodiscard]] Entity find_by_key([[maybe_unused]] const World& world,
                                 [[maybe_unused]] const TypedColumn<T>* column,
                                 [[maybe_unused]] const key_of_t<T>& key) {
  using Keys = KeysOf<T>;
  static_assert(Keys::kind == KeyKind::unique,
                "tarn: find takes a type that declares a UniqueKey; for any other key, narrow a "
                "query by with_key");
  if constexpr (Keys::kind == KeyKind::unique) {
    if (column == nullptr) return {};
    const Entity stored = column->storage.holder(key);
    if (!column->waits()) [[likely]]
      return stored;
    return readable_holder(world, *column, stored, Keys::hash(key), [&key](const void* value) {
      return Keys::has(*static_cast<const T*>(value), key);
    });
  }
  return {};
}

}  // namespace tarn::detail
