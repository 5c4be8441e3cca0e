#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>  // and std::less with it, for far less than <functional> costs
#include <type_traits>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/permutation.hpp>
#include <tarn/storage/row_iterator.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/storage.hpp>

namespace tarn {

/// Everything that follows from the primitives of the `Storage` concept. A storage that can do one
/// of these better declares its own, and the Ledger then calls that.
///
/// On its own a storage knows indices, not generations: it reads only `entity.index()`.
template <class Derived, class T>
class StorageBase {
 public:
  using value_type = T;

  [[nodiscard]] std::size_t size() const noexcept { return self().indices().size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] bool contains(Entity entity) const noexcept { return find(entity) != npos; }

  /// Throws if `entity` has no value.
  [[nodiscard]] auto& get(Entity entity) { return self().value_at(checked_row(entity)); }
  [[nodiscard]] const T& get(Entity entity) const { return self().value_at(checked_row(entity)); }

  [[nodiscard]] auto* try_get(Entity entity) { return try_get_in(self(), entity); }
  [[nodiscard]] const T* try_get(Entity entity) const { return try_get_in(self(), entity); }

  /// Unchecked, unless tarn is built with the option `checks`.
  auto& operator[](Entity entity) { return self().value_at(trusted_row(entity)); }
  const T& operator[](Entity entity) const { return self().value_at(trusted_row(entity)); }
  auto& operator[](std::size_t row) { return self().value_at(trusted_row(row)); }
  const T& operator[](std::size_t row) const { return self().value_at(trusted_row(row)); }

  [[nodiscard]] auto begin() noexcept { return detail::RowIterator(self(), 0); }
  [[nodiscard]] auto begin() const noexcept { return detail::RowIterator(self(), 0); }
  [[nodiscard]] auto end() noexcept { return detail::RowIterator(self(), size()); }
  [[nodiscard]] auto end() const noexcept { return detail::RowIterator(self(), size()); }

  /// Removes the value of `entity` and returns it.
  T pop(Entity entity) {
    const std::size_t row = checked_row(entity);
    detail::SetAccess::prepare_to_erase(self().indices(), entity.index());
    T value = take(row);
    self().remove(entity);
    return value;
  }

  /// Removes the last row and returns it.
  std::pair<Entity, T> pop() {
    const std::size_t row = checked_row(size() - 1);
    const Entity entity(self().indices()[row]);
    std::pair<Entity, T> last(entity, take(row));
    self().remove(entity);
    return last;
  }

  void swap_order(Entity a, Entity b) {
    for (const Entity one : {a, b}) detail::SetAccess::loosen(self().indices(), checked_row(one));
    self().swap_rows(find(a), find(b));
  }

  /// Row `i` gets what was in row `order[i]`. O(n).
  void permute(const Permutation& order) {
    order.check_size(size(), detail::type_name<T>);
    detail::SetAccess::prepare_to_permute(self().indices(), order);
    order.apply([this](std::size_t a, std::size_t b) { self().swap_rows(a, b); });
  }

  /// Orders the rows by value; equal values keep their order. If `less` throws, nothing has moved.
  template <std::predicate<const T&, const T&> Less = std::less<>>
  void sort(Less less = {}) {
    const Derived& view = self();
    self().permute(detail::sorted_order(size(), [&](std::uint32_t a, std::uint32_t b) {
      return less(view.value_at(a), view.value_at(b));
    }));
  }

  /// Heap bytes, taking the values to be packed; what the values own is not counted.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return self().indices().memory_usage() + MemoryUsage{size() * sizeof(T)};
  }
  void shrink_to_fit() { detail::SetAccess::shrink_to_fit(self().indices()); }
  /// Throws `ErrorCode::corrupt` if an invariant is broken.
  void validate() const { self().indices().validate(); }

  /// The same entities with equal values, in any order.
  friend bool operator==(const Derived& a, const Derived& b)
    requires(std::equality_comparable<T> || std::is_empty_v<T>)
  {
    if (a.indices() != b.indices()) return false;
    if constexpr (std::equality_comparable<T>) {
      for (std::size_t row = 0; row < a.size(); ++row) {
        if (!(a.value_at(row) == b[Entity(a.indices()[row])])) return false;
      }
    }
    return true;
  }

 protected:
  static constexpr std::size_t npos = SparseIntSet::npos;

  [[nodiscard]] std::size_t find(Entity entity) const noexcept {
    return self().indices().row_of(entity.index());
  }

  [[nodiscard]] std::size_t checked_row(Entity entity) const {
    const std::size_t row = find(entity);
    if (row == npos) detail::raise_missing(entity, detail::type_name<T>);
    return row;
  }

  [[nodiscard]] std::size_t checked_row(std::size_t row) const {
    if (row >= size()) detail::raise_no_row(row, size(), detail::type_name<T>);
    return row;
  }

 private:
  Derived& self() noexcept { return static_cast<Derived&>(*this); }
  [[nodiscard]] const Derived& self() const noexcept { return static_cast<const Derived&>(*this); }

  /// The value of a row that is about to be removed: moved out where that is safe, else copied.
  T take(std::size_t row) {
    if constexpr (detail::is_pooled_storage<Derived>) {
      return self().extract(row);
    } else {
      return T(detail::move_if_safe(self().value_at(row)));
    }
  }

  template <class Self>
  static auto* try_get_in(Self& storage, Entity entity) {
    const std::size_t row = storage.indices().row_of(entity.index());
    return row == npos ? nullptr : std::addressof(storage.value_at(row));
  }

  [[nodiscard]] std::size_t trusted_row(Entity entity) const {
    return detail::checked_subscripts ? checked_row(entity) : find(entity);
  }
  [[nodiscard]] std::size_t trusted_row(std::size_t row) const {
    return detail::checked_subscripts ? checked_row(row) : row;
  }
};

}  // namespace tarn
