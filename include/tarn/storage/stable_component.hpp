#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/slab.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/storage_base.hpp>

namespace tarn {
namespace detail {

/// The Ledger's way in, so that a value which waits in its queue already has its last address.
struct CellAccess {
  static Slab& cells(auto& storage) noexcept { return storage.cells_; }
  /// Takes a value that was built in one of those cells, unless it throws.
  template <class T>
  static T& adopt(auto& storage, Entity entity, T* value) {
    return storage.adopt(entity, value);
  }

  static void make_room_for(auto& storage, const auto& other) {
    SetAccess::make_room_for(storage.indices_, other.indices_);
    make_room(storage.values_, storage.size() + other.size());
    storage.cells_.reserve(other.size());
  }
  /// Assignment that cannot fail once there is room, from a storage whose values are moved, or if
  /// it is const copied, without throwing. An entity that is in both keeps the address of its
  /// value.
  template <class Other>
  static void assign(auto& storage, Other& other) {
    auto& values = storage.values_;
    const std::size_t old = values.size();
    for (std::size_t row = 0; row < old; ++row) {
      if (!other.indices_.contains(storage.indices_.id_at(row))) storage.destroy(values[row]);
    }
    for (std::size_t row = 0; row < other.size(); ++row) {
      auto value = std::move(other.value_at(row));
      const std::size_t own = storage.indices_.row_of(other.indices_.id_at(row));
      if (own != SparseIntSet::npos) move_over(*values[own], value);
      values.push_back(own != SparseIntSet::npos ? values[own]
                                                 : storage.construct(std::move(value)));
    }
    values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(old));
    storage.indices_ = other.indices_;
  }
};

}  // namespace detail

/// A storage that never moves a value: a reference is good until that value is removed. Each row
/// holds a pointer, which costs 8 bytes and one more load than `Component`.
template <class T>
class StableComponent : public StorageBase<StableComponent<T>, T> {
 public:
  static constexpr bool emplaces_immovable_values = true;

  StableComponent() noexcept : StableComponent(Memory{}) {}
  explicit StableComponent(Memory memory) noexcept
      : indices_(memory), values_(memory), cells_(sizeof(T), alignof(T), memory) {}

  StableComponent(const StableComponent& other)
    requires detail::Copyable<T>
      : StableComponent(other.values_.get_allocator().memory) {
    *this = other;
  }
  StableComponent(StableComponent&&) noexcept = default;

  /// An entity that is in both keeps the address of its value. If a copy throws, some rows are old.
  StableComponent& operator=(const StableComponent& other)
    requires detail::Copyable<T>
  {
    if (this == &other) return *this;
    for (std::size_t row = this->size(); row-- != 0;) {
      if (!other.indices_.contains(indices_[row])) remove(Entity(indices_[row]));
    }
    for (std::size_t row = 0; row < other.size(); ++row) {
      copy_in(Entity(other.indices_[row]), other.value_at(row));
      swap_rows(row, indices_.row_of(other.indices_[row]));
    }
    return *this;
  }

  StableComponent& operator=(StableComponent&& other) noexcept {
    if (this == &other) return *this;
    clear();
    indices_ = std::move(other.indices_);
    values_ = std::move(other.values_);
    cells_ = std::move(other.cells_);
    return *this;
  }

  ~StableComponent() { clear(); }

  [[nodiscard]] const SparseIntSet& indices() const noexcept { return indices_; }
  [[nodiscard]] T& value_at(std::size_t row) noexcept { return *values_[row]; }
  [[nodiscard]] const T& value_at(std::size_t row) const noexcept { return *values_[row]; }

  /// Replaces the value of `entity` where it is, or appends a row.
  void set(Entity entity, T value)
    requires detail::Movable<T>
  {
    if (T* stored = this->try_get(entity)) {
      detail::move_over(*stored, value);
    } else {
      emplace(entity, std::move(value));
    }
  }

  /// Builds the value in place. A value that cannot be moved is replaced by one at a new address.
  template <class... Args>
    requires std::constructible_from<T, Args...>
  T& emplace(Entity entity, Args&&... args) {
    T* value = construct(std::forward<Args>(args)...);
    detail::Undo discard([&] { destroy(value); });
    T& stored = adopt(entity, value);
    discard.dismiss();
    return stored;
  }

  /// The last row fills the gap; its value stays where it is.
  bool remove(Entity entity) {
    return indices_.erase(entity.index(), [this](std::size_t row) {
      destroy(std::exchange(values_[row], values_.back()));
      values_.pop_back();
    });
  }

  void swap_rows(std::size_t a, std::size_t b) {
    indices_.swap_rows(this->checked_row(a), this->checked_row(b));
    std::swap(values_[a], values_[b]);
  }

  void clear() noexcept {
    for (T* value : values_) destroy(value);
    values_.clear();
    indices_.clear();
  }

  void reserve(std::size_t rows) {
    indices_.reserve(rows);
    values_.reserve(rows);
  }

  void shrink_to_fit() {
    indices_.shrink_to_fit();
    detail::shrink(values_);
    cells_.shrink_to_fit();
  }

  /// Heap bytes, without what the values own.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return indices_.memory_usage() + detail::heap_bytes(values_) + cells_.memory_usage();
  }

  void validate() const {
    indices_.validate();
    detail::ensure(values_.size() == this->size(), detail::type_name<T>, "each row has one value");
  }

 private:
  friend detail::CellAccess;

  void copy_in(Entity entity, const T& value) {
    if constexpr (std::is_copy_assignable_v<T>) {
      if (T* stored = this->try_get(entity)) return void(*stored = value);
    }
    emplace(entity, value);
  }

  T& adopt(Entity entity, T* value) {
    const std::size_t row = this->find(entity);
    if (row == SparseIntSet::npos) {
      detail::make_room(values_, values_.size() + 1);
      indices_.insert(entity.index());
      return *values_.emplace_back(value);
    }
    if constexpr (detail::Movable<T>) {
      detail::move_over(*values_[row], *value);
    } else {
      std::swap(values_[row], value);
    }
    destroy(value);
    return *values_[row];
  }

  template <class... Args>
  T* construct(Args&&... args) {
    void* cell = cells_.acquire();
    detail::Undo undo([&] { cells_.release(cell); });
    T* value = ::new (cell) T(std::forward<Args>(args)...);
    undo.dismiss();
    return value;
  }

  void destroy(T* value) noexcept {
    std::destroy_at(value);
    cells_.release(static_cast<void*>(value));
  }

  SparseIntSet indices_;
  detail::Vector<T*> values_;
  detail::Slab cells_;
};

}  // namespace tarn
