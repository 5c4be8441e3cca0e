#pragma once

#include <cstddef>
#include <stdexcept>
#include <utility>

#include <tarn/tarn.hpp>

namespace tarn::test {

/// A custom storage that takes no negative number.
template <class T>
struct Choosy : StorageBase<Choosy<T>, T> {
  [[nodiscard]] const SparseIntSet& indices() const { return rows.indices(); }
  [[nodiscard]] T& value_at(std::size_t row) { return rows.value_at(row); }
  [[nodiscard]] const T& value_at(std::size_t row) const { return rows.value_at(row); }
  void set(Entity entity, T value) {
    if (value.number < 0) throw std::range_error("too low");
    rows.set(entity, std::move(value));
  }
  bool remove(Entity entity) { return rows.remove(entity); }
  void swap_rows(std::size_t a, std::size_t b) { rows.swap_rows(a, b); }
  void clear() { rows.clear(); }

  Component<T> rows;
};

}  // namespace tarn::test
