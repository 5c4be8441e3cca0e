#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/lifecycle.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::rollback {

/// A custom storage that cannot be copied, and counts the calls of `set` and `clear`.
template <class T>
class Counted : public StorageBase<Counted<T>, T> {
 public:
  explicit Counted(int* calls = nullptr) : calls_(calls) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() = default;

  [[nodiscard]] const SparseIntSet& indices() const { return rows_.indices(); }
  [[nodiscard]] T& value_at(std::size_t row) { return rows_.value_at(row); }
  [[nodiscard]] const T& value_at(std::size_t row) const { return rows_.value_at(row); }
  void set(Entity entity, T value) {
    if (calls_ != nullptr) ++*calls_;
    rows_.set(entity, std::move(value));
  }
  bool remove(Entity entity) { return rows_.remove(entity); }
  void swap_rows(std::size_t a, std::size_t b) { rows_.swap_rows(a, b); }
  void clear() {
    if (calls_ != nullptr) *calls_ += 100;
    rows_.clear();
  }

 private:
  Component<T> rows_;
  int* calls_;
};

using Number = Plain<>;
using Paint = Plain<InPools>;
using Fixed = Plain<InStable>;
struct Custom {
  using tarn_storage = Counted<Custom>;
  int value;
};
struct Likes {
  int value;
};

}  // namespace tarn::test::rollback
