#include <tarn/state/link_chains.hpp>

namespace tarn::detail {

void LinkChains::append(std::uint32_t owner) {
  make_room(nodes_, nodes_.size() + 1);
  nodes_.push_back(attach(static_cast<std::uint32_t>(nodes_.size()), owner));
}

void LinkChains::append(std::uint32_t owner, std::uint32_t count) {
  const auto first = static_cast<std::uint32_t>(size());
  const std::uint32_t last = first + count - 1;
  make_room(nodes_, size() + count);
  append(owner);
  nodes_.resize_for_overwrite(std::size_t{last} + 1);
  const std::uint32_t head = nodes_[first].next;
  nodes_[first].next = first + 1;
  for (std::uint32_t link = first + 1; link <= last; ++link) {
    nodes_[link] = {.owner = owner, .previous = link - 1, .next = link + 1};
  }
  nodes_[last].next = head;
  nodes_[head].previous = last;
  chains_[owners_.row_of(owner)].size += count - 1;
}

void LinkChains::reorder(std::span<const std::uint32_t> links) {
  for (std::size_t undone = 0; undone < links.size(); chains_.pop_back())
    undone += chains_.back().size;
  owners_.truncate(chains_.size());
  for (const std::uint32_t link : links) nodes_[link] = attach(link, owner(link));
}

inline LinkChains::Node LinkChains::attach(std::uint32_t link, std::uint32_t owner) {
  const std::size_t row = owners_.row_of(owner);
  if (row == SparseIntSet::npos) {
    make_room(chains_, chains_.size() + 1);
    owners_.insert(owner);
    chains_.push_back({.first = link, .size = 1});
    return {.owner = owner, .previous = link, .next = link};
  }
  const std::uint32_t first = chains_[row].first;
  const std::uint32_t last = nodes_[first].previous;
  nodes_[last].next = link;
  nodes_[first].previous = link;
  ++chains_[row].size;
  return {.owner = owner, .previous = last, .next = first};
}

void LinkChains::erase(std::uint32_t link) noexcept {
  unlink(link);
  erase_condemned(link);
}

void LinkChains::move_last(std::uint32_t link) noexcept {
  if (chain(owner(link)).size == 1) return;
  unlink(link);
  nodes_[link] = attach(link, owner(link));  // the owner keeps its row, so nothing is allocated
}

void LinkChains::erase_owner(std::uint32_t owner) noexcept {
  chains_[owners_.row_of(owner)] = chains_.back();
  chains_.pop_back();
  owners_.erase(owner);
}

void LinkChains::fill_gap(std::uint32_t link) noexcept {
  const auto last = static_cast<std::uint32_t>(nodes_.size() - 1);
  const Node moved = nodes_[last];
  if (moved.next != no_link) {
    nodes_[moved.previous].next = link;
    nodes_[moved.next].previous = link;
    std::uint32_t& first = chains_[owners_.row_of(moved.owner)].first;
    if (first == last) first = link;
  }
  nodes_[link] = nodes_[last];
}

void LinkChains::unlink(std::uint32_t link) noexcept {
  const Node node = nodes_[link];
  Chain& chain = chains_[owners_.row_of(node.owner)];
  if (--chain.size == 0) return erase_owner(node.owner);
  nodes_[node.previous].next = node.next;
  nodes_[node.next].previous = node.previous;
  if (chain.first == link) chain.first = node.next;
}

void LinkChains::clear() noexcept {
  owners_.clear();
  chains_.clear();
  nodes_.clear();
}

void LinkChains::shrink_to_fit() {
  owners_.shrink_to_fit();
  chains_.shrink_to_fit();
  nodes_.shrink_to_fit();
}

MemoryUsage LinkChains::memory_usage() const noexcept {
  return owners_.memory_usage() + heap_bytes(chains_) + heap_bytes(nodes_);
}

bool LinkChains::is_consistent() const noexcept {
  if (chains_.size() != owners_.size()) return false;
  std::size_t listed = 0;
  for (std::size_t row = 0; row < chains_.size(); ++row) {
    auto [link, left] = chains_[row];
    listed += left;
    for (; left != 0; --left, link = next(link)) {
      if (link >= size() || owner(link) != owners_.id_at(row)) return false;
      if (next(link) >= size() || nodes_[next(link)].previous != link) return false;
    }
    if (link != chains_[row].first || chains_[row].size == 0) return false;
  }
  return listed == size();
}

}  // namespace tarn::detail
