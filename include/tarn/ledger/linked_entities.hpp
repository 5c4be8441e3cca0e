#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn {

/// The targets or the sources of one entity, in the order in which they were linked. If that
/// entity's links change during a walk, its next step throws; other entities' may change freely.
class LinkedEntities {
 public:
  class iterator;

  LinkedEntities() = default;
  /// It is empty if `relation` is null or `entity` is not alive.
  LinkedEntities(const detail::World& world, const detail::RelationColumn* relation,
                 detail::End end, Entity entity) noexcept
      : world_(&world), relation_(relation), entity_(entity), end_(end) {}

  [[nodiscard]] iterator begin() const noexcept;
  [[nodiscard]] iterator end() const noexcept;
  [[nodiscard]] std::size_t size() const noexcept { return chain().size; }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  /// Null if it is empty.
  [[nodiscard]] Entity front() const noexcept { return far_end(chain().first); }

 private:
  [[nodiscard]] detail::LinkChains::Chain chain() const noexcept {
    if (relation_ == nullptr || !world_->entities.alive(entity_)) return {};
    return relation_->links().chain(end_, entity_.index());
  }
  [[nodiscard]] Entity far_end(std::uint32_t link) const noexcept {
    if (link == detail::no_link) return {};
    return world_->entities.at(relation_->links().opposite(end_, link));
  }

  const detail::World* world_ = nullptr;
  const detail::RelationColumn* relation_ = nullptr;
  Entity entity_;
  detail::End end_{};
};

class LinkedEntities::iterator {
 public:
  using value_type = Entity;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  /// The end.
  iterator() = default;
  explicit iterator(const LinkedEntities& range) noexcept
      : range_(range), size_(range.chain().size), left_(size_), link_(range.chain().first) {
    if (left_ == 0) return;
    version_ = links().version();
    current_ = range_.far_end(link_);
  }

  Entity operator*() const noexcept { return current_; }
  iterator& operator++() {
    if (version_ != links().version()) [[unlikely]]
      find_place();
    link_ = links().next(range_.end_, link_);
    current_ = range_.far_end(link_);
    --left_;
    return *this;
  }
  iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }
  friend bool operator==(const iterator& a, const iterator& b) noexcept {
    return a.left_ == b.left_;
  }

 private:
  [[nodiscard]] const detail::LinkTable& links() const noexcept {
    return range_.relation_->links();
  }
  /// Rows may have moved. Throws if it is this entity's links that have changed.
  void find_place();

  LinkedEntities range_;
  std::uint32_t size_ = 0;
  std::uint32_t left_ = 0;
  std::uint32_t link_ = detail::no_link;
  std::uint64_t version_ = 0;
  Entity current_;
};

inline LinkedEntities::iterator LinkedEntities::begin() const noexcept { return iterator(*this); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a range's interface
inline LinkedEntities::iterator LinkedEntities::end() const noexcept { return {}; }

}  // namespace tarn
