#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/ledger/links.hpp>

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

  [[nodiscard]] iterator begin() const;
  [[nodiscard]] iterator end() const noexcept;
  [[nodiscard]] std::size_t size() const noexcept {
    return waits() ? detail::count_linked(*world_, *relation_, end_, entity_) : chain().size;
  }
  [[nodiscard]] bool empty() const noexcept { return !front(); }
  /// Null if it is empty.
  [[nodiscard]] Entity front() const noexcept {
    return waits() ? detail::first_linked(*world_, relation_, end_, entity_)
                   : far_end(chain().first);
  }

 private:
  [[nodiscard]] bool waits() const noexcept { return relation_ != nullptr && relation_->waits(); }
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
  explicit iterator(const LinkedEntities& range);

  Entity operator*() const noexcept { return current_; }
  iterator& operator++() {
    if (copy_) [[unlikely]] {
      if (--left_ != 0) current_ = (*copy_)[size_ - left_];
      return *this;
    }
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
  std::shared_ptr<const std::vector<Entity>> copy_;  // of them all, if some links wait in the queue
};

inline LinkedEntities::iterator LinkedEntities::begin() const { return iterator(*this); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a range's interface
inline LinkedEntities::iterator LinkedEntities::end() const noexcept { return {}; }

}  // namespace tarn
