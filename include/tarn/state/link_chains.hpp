// One end of a relation's links: for each entity, the links that end there, in the order made.
//
// Links are rows, and the last row fills a gap, as everywhere. Each row is a node in a circular,
// doubly linked list per owner, so a link leaves in O(1) and the others keep their order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

inline constexpr std::uint32_t no_link = 0xFFFF'FFFF;

class LinkChains {
 public:
  struct Chain {
    std::uint32_t first = no_link;
    std::uint32_t size = 0;
  };

  explicit LinkChains(Memory memory) noexcept
      : owners_(memory, AlwaysLoose{}), chains_(memory), nodes_(memory) {}

  /// The entities that have a link.
  [[nodiscard]] const SparseIntSet& owners() const noexcept { return owners_; }
  [[nodiscard]] std::size_t size() const noexcept { return nodes_.size(); }

  [[nodiscard]] Chain chain(std::uint32_t owner) const noexcept {
    const std::size_t row = owners_.row_of(owner);
    return row == SparseIntSet::npos ? Chain{} : chains_[row];
  }
  [[nodiscard]] std::uint32_t owner(std::uint32_t link) const noexcept {
    return nodes_[link].owner;
  }
  /// After the last comes the first.
  [[nodiscard]] std::uint32_t next(std::uint32_t link) const noexcept { return nodes_[link].next; }
  [[nodiscard]] std::uint32_t previous(std::uint32_t link) const noexcept {
    return nodes_[link].previous;
  }

  /// Adds a row at the end of the owner's list.
  void append(std::uint32_t owner);
  /// The same for `count` rows, which must be at least one: all of them, or none if it throws.
  void append(std::uint32_t owner, std::uint32_t count);
  void erase(std::uint32_t link) noexcept;
  /// To the end of its owner's list.
  void move_last(std::uint32_t link) noexcept;

  // `erase`, for lists that go whole and so need no mending: `condemn` all their links, then erase
  // those and their owners.
  void condemn(std::uint32_t link) noexcept { nodes_[link].next = no_link; }
  void erase_condemned(std::uint32_t link) noexcept {
    if (link != size() - 1) fill_gap(link);
    nodes_.pop_back();
  }
  void erase_owner(std::uint32_t owner) noexcept;

  /// Takes all the links of the last few owners, each once, and orders those owners and their lists
  /// as if the links had been made in this order. If it throws, only `clear` may follow.
  void reorder(std::span<const std::uint32_t> links);

  void make_room_for(const LinkChains& other) {
    SetAccess::make_room_for(owners_, other.owners_);
    chains_.make_room_for(other.chains_);
    nodes_.make_room_for(other.nodes_);
  }
  void clear() noexcept;
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  [[nodiscard]] bool is_consistent() const noexcept;

 private:
  struct Node {
    std::uint32_t owner;
    std::uint32_t previous;
    std::uint32_t next;
  };

  /// Puts `link` at the end of the owner's list, and returns its node.
  Node attach(std::uint32_t link, std::uint32_t owner);
  void unlink(std::uint32_t link) noexcept;
  /// Moves the last row to `link`.
  void fill_gap(std::uint32_t link) noexcept;

  SparseIntSet owners_;
  FlatArray<Chain> chains_;  // by row of owners_
  FlatArray<Node> nodes_;
};

}  // namespace tarn::detail
