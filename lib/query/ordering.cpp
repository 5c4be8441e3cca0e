#include <atomic>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/query/join.hpp>
#include <tarn/query/ordering.hpp>

namespace tarn::detail {

SortRule::SortRule(std::span<const Term> query_terms, std::span<const std::uint32_t> key_lanes)
    : terms(query_terms.begin(), query_terms.end()), lanes(key_lanes.begin(), key_lanes.end()) {}

SortRule::~SortRule() = default;

std::vector<std::uint32_t> Ordering::members() const {
  // Threads may share a query. One that finds the last run in use starts from nothing.
  const std::atomic_ref in_use(last_run->in_use);
  const bool granted = !in_use.exchange(true, std::memory_order_acquire);
  const Undo release([&] {
    if (granted) in_use.store(false, std::memory_order_release);
  });
  Ranking fresh;
  Ranking& ranking = granted ? *last_run : fresh;

  Join join(source, rule->terms);
  join.use_cache(source);
  ranking.update(join.matches(), rule->lanes);
  // A rule without lanes follows a relation, which it checks however few match.
  if (ranking.size() > 1 || rule->lanes.empty()) rule->sort(*source.world, ranking);
  join.check_walked();

  std::vector<std::uint32_t> ids(ranking.size());
  for (std::size_t place = 0; place < ids.size(); ++place) ids[place] = ranking.id(place);
  return ids;
}

Selection ordered(const Selection& source, std::shared_ptr<const SortRule> rule, const void* kind) {
  const Selection& plain = source.unordered();
  // A system's queries share a cache whatever they are narrowed to, but not their matches.
  auto last_run = plain.subsets.empty() ? plain.cache.ranking(kind) : std::make_shared<Ranking>();
  Selection result(*source.world, source.writes);
  result.narrow({.kind = Subset::Kind::order,
                 .ordering = std::make_shared<Ordering>(
                     Ordering{plain, std::move(rule), std::move(last_run)})});
  return result;
}

}  // namespace tarn::detail
