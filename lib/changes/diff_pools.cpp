// A pooled component in two states.
//
// It first decides which pool of the one state is which of the other. Any such pairing gives a
// right patch, and a good one gives a small patch: an entity is listed only if it has not stayed
// with its pool. Equal states need not have the same pool ids, so two pools pair up if they
// have a member in common, and either their serial numbers or their values are the same. But a new
// value in a private pool is listed as a move: where the patch is applied, others may share that
// pool.
#include <algorithm>
#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/storage/pool_table.hpp>

#include "comparison.hpp"
#include "pools_by_value.hpp"

namespace tarn::detail::changes {
namespace {

/// The pools of one state.
struct PoolCensus {
  struct Pool {
    std::uint32_t member = Entity::null_index;  // the lowest in focus
    std::uint32_t twin = no_pool;
    std::uint32_t place = no_pool;  // in the patch
  };

  PoolCensus(const TypeView& type, const EntityTable& handles, Row side,
             std::initializer_list<std::span<const Run>> rows)
      : view(&type), table(type.holders.pools), entities(&handles), pools(table->extent()) {
    for (const std::span<const Run> runs : rows) {
      for (const Run& run : runs) {
        for (std::uint32_t row = run.*side; row < run.*side + run.size; ++row) {
          std::uint32_t& member = pools[pool_at(row)].member;
          member = std::min(member, table->indices().id_at(row));
        }
      }
    }
  }

  [[nodiscard]] std::uint32_t pool_at(std::size_t row) const noexcept {
    return table->pool_of()[row];
  }
  [[nodiscard]] std::uint32_t serial(std::uint32_t pool) const noexcept {
    return table->id_of(pool).serial();
  }
  [[nodiscard]] bool is_unused(std::uint32_t pool) const noexcept {
    return pools[pool].member == Entity::null_index;
  }
  /// `free` for one that is out of focus.
  [[nodiscard]] PoolState state(std::uint32_t pool) const noexcept {
    if (pool == no_pool || (is_unused(pool) && !table->pinned(pool))) return PoolState::free;
    return table->state_of(pool);
  }
  /// Those in focus that have no twin.
  [[nodiscard]] std::vector<std::uint32_t> singles() const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t pool = 0; pool < pools.size(); ++pool) {
      if (pools[pool].twin == no_pool && state(pool) != PoolState::free) found.push_back(pool);
    }
    return found;
  }

  /// Lists a pool, which may be `no_pool`, at that place in the patch.
  PoolSide list(std::uint32_t pool, std::size_t place) {
    if (pool == no_pool) return {};
    pools[pool].place = static_cast<std::uint32_t>(place);
    listed.push_back({pool, pool, 1});
    return {state(pool), table->id_of(pool),
            is_unused(pool) ? Entity{} : entities->at(pools[pool].member),
            static_cast<std::uint32_t>(listed.size() - 1)};
  }

  const TypeView* view;
  const PoolTable* table;
  const EntityTable* entities;
  std::vector<Pool> pools;
  std::vector<Run> listed;
};

class PoolComparison {
 public:
  explicit PoolComparison(const Comparison& states)
      : states_(states),
        changes_(states.changes),
        rows_(states),
        before_(states.before, *states.population.before, &Run::before,
                {rows_.kept, rows_.removed}),
        after_(states.after, *states.population.after, &Run::after, {rows_.kept, rows_.added}) {}

  void run() {
    pair_by_members();
    pair_by_serial(true);
    pair_unused();
    pair_by_serial(false);

    for (std::uint32_t pool = 0; pool < before_.pools.size(); ++pool) {
      const std::uint32_t twin = before_.pools[pool].twin;
      if (before_.state(pool) != after_.state(twin) || is_edited(pool, twin)) list(pool, twin);
    }
    for (const std::uint32_t pool : after_.singles()) list(no_pool, pool);

    std::vector<Run> moved;
    for_each_row(rows_.kept, [&](Run row) {
      if (before_.pools[before_.pool_at(row.before)].twin != after_.pool_at(row.after))
        extend(moved, row);
    });
    list_rows(changes_.removed, rows_.removed, true, false);
    list_rows(changes_.changed, moved, true, true);
    list_rows(changes_.added, rows_.added, false, true);
    changes_.pool_values_before =
        values_of(before_.listed, &Run::before, *before_.view, changes_.type);
    changes_.pool_values_after = values_of(after_.listed, &Run::after, *after_.view, changes_.type);
  }

 private:
  static void for_each_row(std::span<const Run> runs, const auto& fn) {
    for (const Run& run : runs) {
      for (std::uint32_t at = 0; at < run.size; ++at) fn(Run{run.before + at, run.after + at, 1});
    }
  }

  [[nodiscard]] bool is_same(std::uint32_t old, std::uint32_t now) const {
    return changes_.type->same(before_.view->value(old), after_.view->value(now));
  }
  /// Either may be `no_pool`.
  [[nodiscard]] bool is_edited(std::uint32_t old, std::uint32_t now) const {
    return old != no_pool && now != no_pool &&
           !states_.is_unchanged(before_.view->value(old), after_.view->value(now));
  }
  void pair(std::uint32_t old, std::uint32_t now) noexcept {
    if (before_.pools[old].twin != no_pool || after_.pools[now].twin != no_pool) return;
    before_.pools[old].twin = now;
    after_.pools[now].twin = old;
  }

  void pair_by_members() {
    struct Shared {
      std::uint32_t count = 0;
      std::uint32_t old = no_pool;
      std::uint32_t now = no_pool;
    };
    // By the old pool, where its first member went; the other pairs are few.
    std::vector<Shared> shared(before_.pools.size());
    boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> others;
    for_each_row(rows_.kept, [&](Run row) {
      const std::uint32_t old = before_.pool_at(row.before);
      const std::uint32_t now = after_.pool_at(row.after);
      if (shared[old].count == 0) shared[old] = {0, old, now};
      ++(shared[old].now == now ? shared[old].count : others[{old, now}]);
    });
    for (const auto& [pools, count] : others) shared.push_back({count, pools.first, pools.second});
    std::erase_if(shared, [](const Shared& one) { return one.count == 0; });
    std::erase_if(shared, [this](const Shared& one) {
      const bool is_shared =
          !before_.table->is_private(one.old) || !after_.table->is_private(one.now);
      const bool pairs = before_.serial(one.old) == after_.serial(one.now) &&
                         (is_shared || is_same(one.old, one.now));
      if (pairs) pair(one.old, one.now);
      return pairs;
    });
    std::ranges::sort(shared, {},
                      [](const Shared& one) { return std::tuple(~one.count, one.old, one.now); });
    for (const Shared& one : shared) {
      if (is_same(one.old, one.now)) pair(one.old, one.now);
    }
  }

  /// Those with the same value, or else those that are pinned.
  void pair_by_serial(bool by_value) {
    boost::unordered_flat_map<std::uint32_t, std::uint32_t> by_serial;
    for (const std::uint32_t old : before_.singles()) by_serial.emplace(before_.serial(old), old);
    for (const std::uint32_t now : after_.singles()) {
      const auto found = by_serial.find(after_.serial(now));
      if (found == by_serial.end()) continue;
      const std::uint32_t old = found->second;
      if (by_value ? is_same(old, now) : before_.table->pinned(old) && after_.table->pinned(now))
        pair(old, now);
    }
  }

  void pair_unused() {
    PoolsByValue unused(*changes_.type);
    for (const std::uint32_t old : before_.singles()) {
      if (before_.is_unused(old)) unused.add(old, before_.view->value(old));
    }
    for (const std::uint32_t now : after_.singles()) {
      if (!after_.is_unused(now)) continue;
      const std::uint32_t old = unused.take(after_.view->value(now),
                                            [&](std::uint32_t one) { return is_same(one, now); });
      if (old != no_pool) pair(old, now);
    }
  }

  /// Returns their place in the patch. Either may be `no_pool`.
  std::uint32_t list(std::uint32_t old, std::uint32_t now) {
    const std::uint32_t& place =
        old != no_pool ? before_.pools[old].place : after_.pools[now].place;
    if (place != no_pool) return place;
    const std::size_t next = changes_.pools.size();
    changes_.pools.push_back(
        {before_.list(old, next), after_.list(now, next), is_edited(old, now)});
    return place;
  }

  void list_rows(Group& group, std::span<const Run> runs, bool was, bool is) {
    const PoolCensus& state = is ? after_ : before_;
    group.entities =
        entities_of(runs, is ? &Run::after : &Run::before, *state.view, *state.entities);
    for_each_row(runs, [&](Run row) {
      if (const std::uint32_t old = was ? before_.pool_at(row.before) : no_pool; was)
        group.before.pools.push_back(list(old, before_.pools[old].twin));
      if (const std::uint32_t now = is ? after_.pool_at(row.after) : no_pool; is)
        group.after.pools.push_back(list(after_.pools[now].twin, now));
    });
  }

  const Comparison& states_;
  TypeChanges& changes_;
  RowPairing rows_;
  PoolCensus before_;
  PoolCensus after_;
};

}  // namespace

void compare_pools(const Comparison& states) { PoolComparison(states).run(); }

}  // namespace tarn::detail::changes
