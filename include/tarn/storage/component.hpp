#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/storage_base.hpp>
#include <tarn/storage/value_array.hpp>

namespace tarn {
namespace detail {

/// The Ledger's way in, where it knows more than the storage's own verbs may assume.
struct RowAccess {
  /// `emplace`, for an entity that has no row.
  template <class... Args>
  static auto& append(auto& storage, Entity entity, Args&&... args) {
    return storage.append(entity, std::forward<Args>(args)...);
  }

  /// `fill`, for `count` entity indices from `first` on.
  static void fill(auto& storage, std::uint32_t first, std::uint32_t count, const auto& value) {
    storage.fill_rows(value, [&] { storage.indices_.insert_range(first, count); });
  }

  /// After this, assigning `other` fails only if the copy of a value does.
  static void make_room_for(auto& storage, const auto& other) {
    SetAccess::make_room_for(storage.indices_, other.indices_);
    storage.values_.make_room_for(other.values_);
  }

  /// The storage must be empty, and is so again if this throws. `ids` must be distinct.
  static void assign(auto& storage, std::span<const std::uint32_t> ids, const auto* values) {
    storage.values_.reserve(ids.size());
    storage.indices_.assign(ids);
    storage.values_.assign_plain(values, ids.size());
  }
};

}  // namespace detail

/// The default storage: one value per entity, in one contiguous array. An empty `T` takes no bytes.
///
/// Adding, removing or reordering rows invalidates references to the values.
template <class T>
class Component : public StorageBase<Component<T>, T> {
 public:
  Component() = default;
  explicit Component(Memory memory) noexcept : indices_(memory), values_(memory) {}

  Component(const Component& other)
    requires detail::Copyable<T>
  = default;
  Component(Component&&) noexcept = default;

  /// Reuses this storage's memory. If a copy throws, it is left empty.
  Component& operator=(const Component& other)
    requires detail::Copyable<T>
  {
    if (this == &other) return *this;
    detail::Undo undo([this] { clear(); });
    indices_ = other.indices_;
    values_.copy_from(other.values_);
    undo.dismiss();
    return *this;
  }
  Component& operator=(Component&& other) noexcept {
    if (this == &other) return *this;
    indices_ = std::move(other.indices_);
    values_ = std::move(other.values_);
    return *this;
  }
  ~Component() = default;

  [[nodiscard]] const SparseIntSet& indices() const noexcept { return indices_; }
  [[nodiscard]] T& value_at(std::size_t row) noexcept { return values_[row]; }
  [[nodiscard]] const T& value_at(std::size_t row) const noexcept { return values_[row]; }

  /// The values, row by row.
  [[nodiscard]] std::span<T> data() noexcept
    requires(!detail::Tag<T>)
  {
    return values_.span();
  }
  [[nodiscard]] std::span<const T> data() const noexcept
    requires(!detail::Tag<T>)
  {
    return values_.span();
  }

  /// Replaces the value of `entity`, or appends a row.
  void set(Entity entity, T value)
    requires detail::Movable<T>
  {
    if (T* stored = this->try_get(entity)) {
      detail::move_over(*stored, value);
    } else {
      append(entity, std::move(value));
    }
  }

  /// `set`, with the value built from `args`: in place, if the row is new.
  template <class... Args>
    requires detail::Movable<T> && std::constructible_from<T, Args...>
  T& emplace(Entity entity, Args&&... args) {
    T* stored = this->try_get(entity);
    if (stored == nullptr) return append(entity, std::forward<Args>(args)...);
    T value = T(std::forward<Args>(args)...);
    detail::move_over(*stored, value);
    return *stored;
  }

  /// Appends a copy of `value` for each of `entities` that has none: for all, or if it throws none.
  void fill(std::span<const Entity> entities, const T& value)
    requires detail::Copyable<T>
  {
    fill_rows(value, [&] { indices_.insert_indices(entities); });
  }

  /// The last row fills the gap.
  bool remove(Entity entity) {
    return indices_.erase(entity.index(), [this](std::size_t row) { values_.erase(row); });
  }

  void swap_rows(std::size_t a, std::size_t b) {
    if (this->checked_row(a) == this->checked_row(b)) return;
    indices_.swap_rows(a, b, [&] { values_.swap_rows(a, b); });
  }

  /// Row `i` gets what was in row `order[i]`. O(n), through a second array.
  void permute(const Permutation& order) {
    order.check_size(this->size(), detail::type_name<T>);
    if (order.is_identity()) return;
    detail::ValueArray<T> ordered = values_.spare(indices_.memory());
    if constexpr (std::is_nothrow_move_constructible_v<T>) {
      indices_.permute(order);
      ordered.gather(values_, order.rows());
    } else {
      ordered.gather(values_, order.rows());
      indices_.permute(order);
    }
    values_ = std::move(ordered);
  }

  void clear() noexcept {
    indices_.clear();
    values_.clear();
  }

  void reserve(std::size_t rows) {
    indices_.reserve(rows);
    values_.reserve(rows);
  }

  void shrink_to_fit() {
    indices_.shrink_to_fit();
    values_.shrink_to_fit();
  }

  /// Heap bytes, without what the values own.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return indices_.memory_usage() + values_.memory_usage();
  }

  void validate() const {
    indices_.validate();
    detail::ensure(values_.has_size(this->size()), detail::type_name<T>, "each row has one value");
  }

 private:
  friend detail::RowAccess;

  template <class... Args>
  T& append(Entity entity, Args&&... args) {
    indices_.insert(entity.index());
    detail::Undo undo([&] { indices_.erase(entity.index()); });
    T& value = values_.append(std::forward<Args>(args)...);
    undo.dismiss();
    return value;
  }

  /// Gives a copy of `value` to each row that `insert` adds to the indices.
  void fill_rows(const T& value, const auto& insert) {
    const std::size_t before = this->size();
    detail::Undo undo([&] {
      indices_.truncate(before);
      values_.truncate(before);
    });
    insert();
    values_.append_copies(this->size() - before, value);
    undo.dismiss();
  }

  SparseIntSet indices_;
  detail::ValueArray<T> values_;
};

}  // namespace tarn
