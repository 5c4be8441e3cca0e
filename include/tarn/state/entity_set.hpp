#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn {
namespace detail {

/// Handles, alive or not, with at most one for each index. Every call costs O(1) for each handle
/// that it touches.
class EntitySet {
 public:
  explicit EntitySet(Memory memory = {}) noexcept
      : indices_(memory, AlwaysLoose{}), handles_(memory) {}

  /// It takes the place of another generation's handle.
  void insert(Entity entity);
  /// After this, `count` handles fit, if each is this one or has been through here.
  void make_room(Entity entity, std::size_t count);
  void make_room_for(const EntitySet& other) {
    SetAccess::make_room_for(indices_, other.indices_);
    handles_.make_room_for(other.handles_);
  }
  /// The last one fills the gap.
  bool erase(Entity entity) noexcept;
  void clear() noexcept;

  [[nodiscard]] bool contains(Entity entity) const noexcept {
    const std::size_t row = indices_.row_of(entity.index());
    return row != SparseIntSet::npos && handles_[row] == entity;
  }
  [[nodiscard]] std::span<const Entity> handles() const noexcept { return handles_; }

  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  SparseIntSet indices_;
  FlatArray<Entity> handles_;  // by row of indices_
};

}  // namespace detail

/// A set of entities that something else keeps up, such as a `Tracker`. The view follows the set
/// and keeps it alive. A loop visits what the set held when the loop began, so its body may change
/// the set.
class EntitySetView {
 public:
  class iterator {
   public:
    using value_type = Entity;
    using reference = Entity;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;

    /// The end.
    iterator() noexcept = default;
    explicit iterator(std::vector<Entity> entities);

    Entity operator*() const noexcept { return (*entities_)[entities_->size() - left_]; }
    iterator& operator++() noexcept {
      --left_;
      return *this;
    }
    iterator operator++(int) noexcept {
      iterator before = *this;
      --left_;
      return before;
    }
    friend bool operator==(const iterator& a, const iterator& b) noexcept {
      return a.left_ == b.left_;
    }

   private:
    std::size_t left_ = 0;
    std::shared_ptr<const std::vector<Entity>> entities_;
  };
  using const_iterator = iterator;
  using value_type = Entity;

  /// A null `set` is an empty one.
  explicit EntitySetView(std::shared_ptr<const detail::EntitySet> set) noexcept
      : set_(std::move(set)) {}

  /// Generations count: a handle is not in the set because another with its index is.
  [[nodiscard]] bool contains(Entity entity) const noexcept {
    return set_ && set_->contains(entity);
  }
  [[nodiscard]] std::size_t size() const noexcept { return set_ ? set_->handles().size() : 0; }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] std::vector<Entity> entities() const;

  /// O(size): it copies the set.
  [[nodiscard]] iterator begin() const { return empty() ? end() : iterator(entities()); }
  [[nodiscard]] iterator end() const noexcept { return {}; }  // NOLINT(*-to-static)

 private:
  std::shared_ptr<const detail::EntitySet> set_;
};

}  // namespace tarn
