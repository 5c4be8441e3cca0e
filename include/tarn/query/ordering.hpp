// `order_by`. An ordered query is a query whose one subset lists the matches of the query that it
// was made from, sorted. So no row moves, and the join and the loops need not know of it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <tarn/query/ranking.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/query/terms.hpp>

namespace tarn::detail {

/// What a query is ordered by.
class SortRule {
 public:
  SortRule(std::span<const Term> query_terms, std::span<const std::uint32_t> key_lanes);
  SortRule(const SortRule&) = delete;
  SortRule& operator=(const SortRule&) = delete;
  virtual ~SortRule();

  virtual void sort(const World& world, Ranking& ranking) const = 0;
  /// For a rule without `lanes`: a number that grows when the order of the same matches may change.
  [[nodiscard]] virtual std::uint64_t version(const World& /*world*/) const noexcept { return 0; }

  std::vector<Term> terms;
  std::vector<std::uint32_t> lanes;  ///< of the terms that the keys come from
};

struct Ordering {
  /// The entity indices of the matches, sorted.
  [[nodiscard]] std::vector<std::uint32_t> members() const;

  Selection source;
  std::shared_ptr<const SortRule> rule;
  std::shared_ptr<Ranking> last_run;
};

/// `source` in the order of `rule`, in place of any that it has. Rules of one `kind` have the same
/// lanes, and the query that they are given to remembers one last order for them all.
[[nodiscard]] Selection ordered(const Selection& source, std::shared_ptr<const SortRule> rule,
                                const void* kind);
/// `source` by depth in the trees of a relation.
[[nodiscard]] Selection parents_first(const Selection& source, std::span<const Term> terms,
                                      const TypeKey& relation);

}  // namespace tarn::detail
