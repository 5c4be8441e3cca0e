#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "installation.hpp"

namespace tarn::detail::changes {
namespace {

/// How far past those in use an id may ask for an index, since each before it takes memory.
constexpr std::size_t most_skipped = 512;

bool is_new(const PoolChange& pool) noexcept {
  return !pool.before.exists() && pool.after.exists();
}

}  // namespace

PoolInstallation::PoolInstallation(const TypeChanges& changes, Destination& destination) noexcept
    : changes_(changes),
      editor_(destination.column->as_component()->pool_editor()),
      pools_(destination.pools) {
  for (const std::uint32_t pool : pools_) {
    if (pool != no_pool) editor_.table()->hold(pool);
  }
}

void PoolInstallation::set_values(const Direction& direction) {
  const bool is_forwards = &direction == &forwards;
  const auto assign = [&](std::size_t place) {
    const PoolChange& pool = changes_.pools[place];
    hand_over(*changes_.type,
              is_forwards ? changes_.value_after(pool) : changes_.value_before(pool), direction,
              [&](void* value) { editor_.assign(pools_[place], value); });
  };
  if (is_forwards) open_new();
  for (std::size_t place = 0; place < pools_.size(); ++place) {
    if (changes_.pools[place].edited) assign(place);
  }
  for (const auto& [old, now] : taken_over_) assign(is_forwards ? now : old);
  const auto is_interned = [](const PoolChange& pool) {
    return pool.after.state == PoolState::interned;
  };
  if (is_forwards && std::ranges::any_of(changes_.pools, is_interned))
    editor_.table()->prepare_to_intern();
}

/// Each gets the id that it has in the patch, if its index is free or its holder is about to go.
void PoolInstallation::open_new() {
  PoolTable& table = *editor_.table();
  std::vector<std::uint32_t> leaving(pools_.size(), 1);  // with the hold
  for (const Group* group : {&changes_.removed, &changes_.changed}) {
    for (const std::uint32_t place : group->before.pools) ++leaving[place];
  }
  boost::unordered_flat_map<std::uint32_t, std::size_t> going;
  for (std::size_t place = 0; place < pools_.size(); ++place) {
    const std::uint32_t pool = pools_[place];
    if (pool != no_pool && !changes_.pools[place].after.exists() &&
        table.size_of(pool) == leaving[place])
      going.emplace(pool, place);
  }

  SparseIntSet indices;
  std::vector<std::size_t> with_index;
  for (std::size_t place = 0; place < pools_.size(); ++place) {
    if (!is_new(changes_.pools[place])) continue;
    const std::uint32_t index = changes_.pools[place].after.id.index();
    const bool is_free = index < table.extent()
                             ? !table.exists(table.id_of(index))
                             : index - table.extent() < pools_.size() + most_skipped;
    if (const auto old = going.find(index); old != going.end()) {
      taken_over_.emplace_back(old->second, place);
      going.erase(old);
      table.hold(pools_[place] = index);
    } else if (is_free && indices.insert(index)) {
      with_index.push_back(place);
    }
  }
  table.open_next(std::vector<std::uint32_t>(indices.begin(), indices.end()));
  for (const std::size_t place : with_index) {
    open(place);
    table.set_serial(pools_[place], changes_.pools[place].after.id.serial());
  }
  for (std::size_t place = 0; place < pools_.size(); ++place) {
    if (is_new(changes_.pools[place]) && pools_[place] == no_pool) open(place);
  }
}

void PoolInstallation::open(std::size_t place) {
  hand_over(*changes_.type, changes_.value_after(changes_.pools[place]), forwards,
            [&](void* value) { editor_.table()->hold(pools_[place] = editor_.open(value)); });
}

void PoolInstallation::settle(const Direction& direction, FirstError& errors) noexcept {
  PoolTable& table = *editor_.table();
  const auto for_each_pool = [&](const auto& fn) {
    for (std::size_t place = 0; place < pools_.size(); ++place) {
      if (pools_[place] != no_pool)
        fn(pools_[place], (changes_.pools[place].*direction.pool).state);
    }
  };
  for (const auto& [old, now] : taken_over_) {
    if (&direction == &forwards)
      table.set_serial(pools_[now], changes_.pools[now].after.id.serial());
  }
  for_each_pool([&](std::uint32_t pool, PoolState) { static_cast<void>(table.unpin(pool)); });
  for_each_pool([&](std::uint32_t pool, PoolState state) {
    if (state == PoolState::pinned) table.pin(pool);
    if (state == PoolState::loose) table.mark_edited(pool);
    table.let_go(pool);
  });
  for_each_pool([&](std::uint32_t pool, PoolState) { editor_.drop_if_unused(pool); });
  for_each_pool([&](std::uint32_t pool, PoolState state) {
    if (state != PoolState::interned || table.state_of(pool) != PoolState::loose ||
        editor_.ops().comparer.hash == nullptr) {
      return;
    }
    errors.attempt([&] { editor_.intern(editor_.value(pool), [pool] { return pool; }); });
  });
}

}  // namespace tarn::detail::changes
