// The C++ side of a mixed program.
#pragma once

#include <memory>
#include <type_traits>

#include <tarn/c/types.h>
#include <tarn/core/baseline.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn {

[[nodiscard]] inline tarn_ledger* to_c(Ledger& ledger) noexcept {
  return reinterpret_cast<tarn_ledger*>(&ledger);
}
[[nodiscard]] inline Ledger& from_c(tarn_ledger* ledger) noexcept {
  return *reinterpret_cast<Ledger*>(ledger);
}
[[nodiscard]] inline const Ledger& from_c(const tarn_ledger* ledger) noexcept {
  return *reinterpret_cast<const Ledger*>(ledger);
}

[[nodiscard]] constexpr tarn_entity to_c(Entity entity) noexcept {
  return {entity.index(), entity.generation()};
}
[[nodiscard]] constexpr Entity from_c(tarn_entity entity) noexcept {
  return Entity(entity.index, entity.generation);
}

[[nodiscard]] constexpr tarn_pool to_c(PoolId pool) noexcept {
  return {pool.index(), pool.serial()};
}
[[nodiscard]] constexpr PoolId from_c(tarn_pool pool) noexcept {
  return PoolId(pool.index, pool.serial);
}

namespace detail {

/// What C++ sees of a field that the macros declare.
template <class T>
using CField = std::conditional_t<std::is_same_v<T, tarn_entity>, Entity, T>;

/// The address of an argument, which is good until the end of the full expression.
template <class T>
[[nodiscard]] const T* argument_address(const T& value) noexcept {
  return std::addressof(value);
}

}  // namespace detail
}  // namespace tarn
