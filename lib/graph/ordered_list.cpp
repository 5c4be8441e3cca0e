#include <algorithm>

#include <tarn/graph/ordered_list.hpp>

namespace tarn::detail {

OrderedList::OrderedList(Memory memory) : ids_(memory), nodes_(memory) { nodes_.push_back({}); }

OrderedList::Node OrderedList::insert_after(Node anchor, std::uint32_t id) {
  const auto node = static_cast<Node>(nodes_.size());
  ids_.insert(id);
  nodes_.push_back({});
  attach(anchor, node);
  return node;
}

void OrderedList::move_after(Node anchor, Node node) noexcept {
  if (anchor == node) return;
  nodes_[before(node)].next = after(node);
  nodes_[after(node)].previous = before(node);
  attach(anchor, node);
}

MemoryUsage OrderedList::memory_usage() const noexcept {
  return ids_.memory_usage() + heap_bytes(nodes_);
}

void OrderedList::attach(Node anchor, Node node) noexcept {
  // No longer a step than this, so that appending leaves room for more of the same.
  constexpr std::uint64_t longest_step = std::uint64_t{1} << 36U;
  if (distance(anchor, after(anchor)) < 2) make_gap_after(anchor);
  const Node next = after(anchor);
  nodes_[node].label = nodes_[anchor].label + std::min(distance(anchor, next) / 2, longest_step);
  nodes_[node].previous = anchor;
  nodes_[node].next = next;
  nodes_[anchor].next = nodes_[next].previous = node;
}

std::uint64_t OrderedList::distance(Node from, Node to) const noexcept {
  return from == to ? ~std::uint64_t{0} : nodes_[to].label - nodes_[from].label;
}

void OrderedList::make_gap_after(Node anchor) noexcept {
  std::uint64_t count = 1;
  Node end = after(anchor);
  for (; distance(anchor, end) <= count * count; end = after(end)) ++count;
  const std::uint64_t step = distance(anchor, end) / count;
  for (Node node = after(anchor); node != end; node = after(node)) {
    nodes_[node].label = nodes_[before(node)].label + step;
  }
}

}  // namespace tarn::detail
