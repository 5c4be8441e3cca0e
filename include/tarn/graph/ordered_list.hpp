// A list of ids that tells in O(1) which of two comes first, however they are moved about.
//
// The nodes form a ring, and their labels grow along it modulo 2^64, so a node's position is its
// label less that of the head. A node that moves takes a label between its new neighbours'. If
// there is none, the next j nodes are spread out, for the least j whose labels span more than j *
// j. That is Dietz and Sleator's rule, and costs O(log n) amortised.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

class OrderedList {
 public:
  using Node = std::uint32_t;

  /// It has no id, and comes before all others.
  static constexpr Node head = 0;

  explicit OrderedList(Memory memory);

  /// `head` if the id is not in the list.
  [[nodiscard]] Node find(std::uint32_t id) const noexcept {
    return static_cast<Node>(ids_.row_of(id) + 1);
  }
  [[nodiscard]] std::uint32_t id(Node node) const noexcept { return ids_.id_at(node - 1); }
  /// It grows along the list, and is good until the list changes.
  [[nodiscard]] std::uint64_t position(Node node) const noexcept {
    return nodes_[node].label - nodes_[head].label;
  }
  [[nodiscard]] Node before(Node node) const noexcept { return nodes_[node].previous; }
  [[nodiscard]] Node after(Node node) const noexcept { return nodes_[node].next; }
  [[nodiscard]] Node last() const noexcept { return before(head); }
  /// A word for the user of the list, 0 at first.
  [[nodiscard]] std::uint32_t& mark(Node node) noexcept { return nodes_[node].mark; }

  /// The id must be new. If it throws, the list may only be destroyed.
  Node insert_after(Node anchor, std::uint32_t id);
  void move_after(Node anchor, Node node) noexcept;

  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  struct Entry {
    std::uint64_t label;
    Node previous;
    Node next;
    std::uint32_t mark;
  };

  void attach(Node anchor, Node node) noexcept;
  /// How far the label of `to` is past that of `from`. From a node to itself is the whole ring.
  [[nodiscard]] std::uint64_t distance(Node from, Node to) const noexcept;
  void make_gap_after(Node anchor) noexcept;

  SparseIntSet ids_;  // a node is its row plus one
  FlatArray<Entry> nodes_;
};

}  // namespace tarn::detail
