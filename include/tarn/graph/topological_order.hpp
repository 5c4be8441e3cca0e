// The entities of an acyclic relation, kept so that each link's target comes before its source.
//
// A new link that agrees with the order cannot close a cycle. For one that does not, only what lies
// between its ends matters. One search goes down from the target, latest entity first, and one up
// from the source, earliest first, each in its turn doing about as much work as the other. If they
// meet there is a cycle. Once they have passed each other, what they have left behind moves to that
// point. This is the two-way search of Haeupler, Kavitha, Mathew, Sen and Tarjan.
//
// Removing a link leaves the order right, so it needs no word of that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include <tarn/core/memory.hpp>
#include <tarn/graph/end.hpp>
#include <tarn/graph/ordered_list.hpp>

namespace tarn::detail {

/// `Links` is a `LinkTable`. After a call that throws, this may only be destroyed.
template <class Links>
class TopologicalOrder {
  using Node = OrderedList::Node;

 public:
  TopologicalOrder(const Links& links, Memory memory) : links_(&links), list_(memory) {
    for (const std::uint32_t id : links.targets()) {
      if (!links.sources().contains(id)) list_.insert_after(list_.last(), id);
    }
    const Node last_sink = list_.last();
    for (const std::uint32_t id : links.sources()) {
      list_.mark(list_.insert_after(list_.last(), id)) = links.chain(End::source, id).size;
    }
    // A mark counts the targets that have not been passed. At 0 its entity joins those to pass.
    Node placed = last_sink;
    for (Node node = OrderedList::head; node != placed;) {
      node = list_.after(node);
      for_each_neighbour(End::target, node, [&](Node source) {
        if (--list_.mark(source) == 0) list_.move_after(std::exchange(placed, source), source);
      });
    }
  }

  /// Makes the order agree with a link between two distinct entities, and returns true; or returns
  /// false, if that link would close a cycle.
  [[nodiscard]] bool admit(std::uint32_t from, std::uint32_t to) {
    Node source = list_.find(from);
    Node target = list_.find(to);
    if (target == OrderedList::head) target = list_.insert_after(OrderedList::head, to);
    if (source == OrderedList::head) source = list_.insert_after(list_.last(), from);
    if (list_.position(target) < list_.position(source)) return true;

    start(down_, target, source);
    start(up_, source, target);
    bool apart = true;
    while (apart && !down_.open.empty() && !up_.open.empty() &&
           list_.position(down_.next()) > list_.position(up_.next())) {
      apart = advance(work_after_next(down_) <= work_after_next(up_) ? down_ : up_);
    }
    if (apart) reorder(source, target);
    finish(down_);
    finish(up_);
    return apart;
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return list_.memory_usage(); }

 private:
  struct Search {
    struct Open {
      std::uint64_t urgency;
      Node node;

      friend bool operator<(const Open& a, const Open& b) noexcept { return a.urgency < b.urgency; }
    };

    [[nodiscard]] Node next() const noexcept { return open.front().node; }
    /// The mark of the entities that it has reached.
    [[nodiscard]] std::uint32_t mark() const noexcept { return end == End::source ? 1 : 2; }

    End end;                   // it follows the links of which an entity is this end
    std::vector<Open> open{};  // a heap
    std::vector<Node> done{};  // in the order that they were taken from it
    std::uint64_t limit = 0;   // it leaves out what is less urgent
    std::size_t work = 0;
  };

  template <class Fn>
  void for_each_neighbour(End end, Node node, const Fn& fn) {
    links_->for_each(end, list_.id(node),
                     [&](std::uint32_t link) { fn(list_.find(links_->opposite(end, link))); });
  }

  [[nodiscard]] std::uint64_t urgency(const Search& search, Node node) const noexcept {
    return search.end == End::source ? list_.position(node) : ~list_.position(node);
  }

  void start(Search& search, Node first, Node other_end) {
    search.limit = urgency(search, other_end);
    search.work = 0;
    reach(search, first);
  }

  void reach(Search& search, Node node) {
    list_.mark(node) = search.mark();
    search.open.push_back({urgency(search, node), node});
    std::ranges::push_heap(search.open, std::less<>());
  }

  [[nodiscard]] std::size_t work_after_next(const Search& search) const noexcept {
    return search.work + 1 + links_->chain(search.end, list_.id(search.next())).size;
  }

  /// Follows the links of the next entity. False if one leads to what the other search has reached.
  bool advance(Search& search) {
    search.work = work_after_next(search);
    search.done.push_back(search.next());
    std::ranges::pop_heap(search.open, std::less<>());
    search.open.pop_back();
    bool apart = true;
    for_each_neighbour(search.end, search.done.back(), [&](Node node) {
      if (list_.mark(node) != 0) {
        apart = apart && list_.mark(node) == search.mark();
      } else if (urgency(search, node) > search.limit) {
        reach(search, node);
      }
    });
    return apart;
  }

  /// Cuts the list where no open entity is on the wrong side. What the target leads to from above
  /// the cut moves there, and then what leads to the source from below it.
  void reorder(Node source, Node target) noexcept {
    Node cut = target;
    if (!up_.open.empty()) cut = down_.open.empty() ? list_.before(source) : down_.next();
    const std::uint64_t position = list_.position(cut);
    const auto rising = std::ranges::partition_point(
        up_.done, [&](Node node) { return list_.position(node) < position; });
    const auto sinking = std::ranges::partition_point(
        down_.done, [&](Node node) { return list_.position(node) > position; });
    const auto place = [&](Node node) { list_.move_after(std::exchange(cut, node), node); };
    std::for_each(std::reverse_iterator(sinking), down_.done.rend(), place);
    std::for_each(up_.done.begin(), rising, place);
  }

  void finish(Search& search) noexcept {
    for (const auto& open : search.open) list_.mark(open.node) = 0;
    for (const Node node : search.done) list_.mark(node) = 0;
    search.open.clear();
    search.done.clear();
  }

  const Links* links_;
  OrderedList list_;
  Search down_{End::source};
  Search up_{End::target};
};

}  // namespace tarn::detail
