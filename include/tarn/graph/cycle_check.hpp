// Whether a new link would close a cycle.
//
// Most relations are shallow. A search from both ends of the link then settles it in a few steps,
// and nothing is kept. Once long searches have cost as much as sorting all the links would, it
// builds a `TopologicalOrder` and keeps that up instead, until many links have come without a need
// for it. The answer is the same either way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/core/first_error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/graph/end.hpp>
#include <tarn/graph/topological_order.hpp>

namespace tarn::detail {

/// A depth-first search that follows one link per step, so that two can take turns.
template <class Links>
class LinkSearch {
  using Chain = decltype(std::declval<const Links&>().chain(End::source, 0));

 public:
  /// With `may_rejoin`, two paths may lead to one entity.
  LinkSearch(const Links& table, End end, std::uint32_t start, bool may_rejoin)
      : table_(&table), end_(end), may_rejoin_(may_rejoin) {
    enter(start);
  }

  [[nodiscard]] bool exhausted() const noexcept { return open_.empty(); }

  /// Returns the entity reached.
  std::uint32_t step() {
    Chain& rest = open_.back();
    const std::uint32_t reached = table_->opposite(end_, rest.first);
    rest.first = table_->next(end_, rest.first);
    if (--rest.size == 0) open_.pop_back();
    if (!may_rejoin_ || seen_.insert(reached).second) enter(reached);
    return reached;
  }

 private:
  void enter(std::uint32_t index) {
    const Chain chain = table_->chain(end_, index);
    if (chain.size != 0) open_.push_back(chain);
  }

  const Links* table_;
  End end_;
  bool may_rejoin_;
  boost::container::small_vector<Chain, 16> open_;
  boost::unordered_flat_set<std::uint32_t> seen_;
};

/// `Links` is a `LinkTable` without a cycle.
template <class Links>
class CycleCheck {
 public:
  CycleCheck(const Links& links, bool exclusive, Memory memory) noexcept
      : links_(&links), exclusive_(exclusive), memory_(memory) {}

  /// `from` and `to` are distinct.
  [[nodiscard]] bool closes_cycle(std::uint32_t from, std::uint32_t to) {
    unasked_ = 0;
    if (!order_ && long_steps_ <= links_->size()) return search(from, to);
    Undo undo([this] { forget(); });
    if (!order_) order_.emplace(*links_, memory_);
    const bool admitted = order_->admit(from, to);
    undo.dismiss();
    return !admitted;
  }

  /// It must hear of each link before that is added, whether it was asked about or not.
  void note(std::uint32_t from, std::uint32_t to) noexcept {
    if (!order_) return;
    bool kept = ++unasked_ <= links_->size();
    if (!FirstError().attempt([&] { kept = kept && order_->admit(from, to); }) || !kept) forget();
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return order_ ? order_->memory_usage() : MemoryUsage{};
  }

 private:
  /// So many steps are no slower than keeping an order.
  static constexpr std::size_t short_search = 16;

  bool search(std::uint32_t from, std::uint32_t to) {
    LinkSearch forward(*links_, End::source, to, !exclusive_);
    LinkSearch backward(*links_, End::target, from, !exclusive_);
    for (std::size_t steps = 0; !forward.exhausted() && !backward.exhausted(); ++steps) {
      if (steps >= short_search) ++long_steps_;
      if (forward.step() == from || backward.step() == to) return true;
    }
    return false;
  }

  void forget() noexcept {
    order_.reset();
    long_steps_ = 0;
  }

  const Links* links_;
  bool exclusive_;
  Memory memory_;
  std::size_t long_steps_ = 0;
  std::size_t unasked_ = 0;  // links since the last question
  std::optional<TopologicalOrder<Links>> order_;
};

}  // namespace tarn::detail
