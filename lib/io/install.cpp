#include "install.hpp"

#include <algorithm>

#include <tarn/core/undo.hpp>

#include "packed_values.hpp"

namespace tarn::detail::io {
namespace {

/// By pool index, the place of each pool in the layout, or `no_pool`.
std::vector<std::uint32_t> places_in(const PoolLayout& layout) {
  std::vector<std::uint32_t> places(layout.pools.size() + layout.vacant.size(), no_pool);
  for (std::uint32_t at = 0; at < layout.pools.size(); ++at) places[layout.pools[at].index] = at;
  return places;
}

class PoolInstaller {
 public:
  PoolInstaller(ComponentColumn& column, IncomingSection& section)
      : table_(*column.pools()),
        editor_(column.pool_editor()),
        section_(section),
        places_(places_in(section.layout)) {}

  void load() {
    // A column that is as new opens its pools in the order of their indices.
    for (const std::uint32_t place : places_) {
      if (place != no_pool) {
        editor_.open(section_.values[place]);
      } else {
        editor_.open(StagedValues(*section_.target.type, 1).append());
      }
    }
    for (const std::uint32_t pool : section_.layout.vacant) editor_.drop(pool);
    table_.reset();
    table_.assign(section_.layout, section_.rows, section_.pool_of);
    std::vector<std::uint32_t> equal_to;  // by pool, once one has to join another
    for (const auto& pool : section_.layout.pools) {
      const std::uint32_t kept = is_interned(pool.state) ? intern(pool.index) : pool.index;
      if (kept == pool.index || !editor_.ops().interns_on_write) continue;
      equal_to.resize(places_.size(), no_pool);
      equal_to[pool.index] = kept;
    }
    for (std::size_t row = 0; !equal_to.empty() && row < section_.rows.size(); ++row) {
      const std::uint32_t pool = equal_to[section_.pool_of[row]];
      if (pool != no_pool) editor_.join(Entity(section_.rows[row]), pool);
    }
    for (const auto& pool : section_.layout.pools) {
      if (table_.exists(pool.index)) editor_.drop_if_unused(pool.index);
    }
  }

  /// A pool that was interned joins an equal one that is. None is pinned: nobody has its new id, so
  /// it would never go.
  void merge() {
    std::vector<std::uint32_t> new_index(places_.size(), no_pool);
    for (std::size_t row = 0; row < section_.rows.size(); ++row) {
      const std::uint32_t place = places_[section_.pool_of[row]];
      const PoolState state = section_.layout.pools[place].state;
      std::uint32_t& pool = new_index[place];
      const bool first_user = pool == no_pool;
      if (first_user) pool = editor_.open(section_.values[place]);
      const Undo settle([this, opened = pool] { editor_.drop_if_unused(opened); });
      if (first_user && is_interned(state == PoolState::pinned ? PoolState::loose : state))
        pool = intern(pool);
      editor_.join(Entity(section_.rows[row]), pool);
    }
  }

 private:
  /// In a type that has come to intern on write, so is each pool that was loose.
  [[nodiscard]] bool is_interned(PoolState state) const noexcept {
    const bool has_begun = editor_.ops().interns_on_write && !section_.interns_on_write;
    return state == PoolState::interned || (state == PoolState::loose && has_begun);
  }

  /// Returns the interned pool that has this one's value. The values may have become equal since
  /// they were saved, or the type may no longer compare them.
  std::uint32_t intern(std::uint32_t pool) {
    if (editor_.ops().comparer.hash == nullptr) return pool;
    return editor_.intern(editor_.value(pool), [pool] { return pool; });
  }

  PoolTable& table_;
  PoolEditor editor_;
  IncomingSection& section_;
  std::vector<std::uint32_t> places_;
};

/// The links from `first` on are new, and so are their owners, which therefore come last.
void order_new_links(RelationColumn& column, End end, std::span<const std::uint32_t> wanted,
                     std::uint32_t first) {
  if (wanted.empty()) return;
  std::vector<std::uint32_t> order(wanted.begin(), wanted.end());
  for (std::uint32_t& link : order) link += first;
  column.reorder(end, order);
}

}  // namespace

void unpool(IncomingSection& section, Reading& reading) {
  const Type& type = *section.target.type;
  const auto where = [&section] { return section.name; };
  const std::vector<std::uint32_t> places = places_in(section.layout);
  Shapes shapes;
  std::vector<std::size_t> bytes(section.value_count(), type.size());
  for (std::size_t at = 0; !type.is_plain() && at < bytes.size(); ++at) {
    Extent owned;
    static_cast<void>(owned.add(shapes.of(type), section.values[at], reading.limits().depth));
    bytes[at] += owned.bytes + owned.memory;
  }
  for (const std::uint32_t pool : section.pool_of) reading.claim(where, 1, bytes[places[pool]]);
  StagedValues copies(type, section.rows.size());
  std::vector<std::size_t> users(section.value_count());
  for (const std::uint32_t pool : section.pool_of) ++users[places[pool]];
  for (const std::uint32_t pool : section.pool_of) {
    void* value = section.values[places[pool]];
    --users[places[pool]] == 0 && !type.is_plain() ? copies.append_moved(value)
                                                   : copies.append_copy(value);
  }
  section.values = std::move(copies);
  section.pooled = false;
}

void install(const EntityTable& entities, ComponentColumn& column, IncomingSection& section,
             Arrival arrival) {
  if (section.pooled && arrival == Arrival::load) {
    PoolInstaller(column, section).load();
  } else if (section.pooled) {
    PoolInstaller(column, section).merge();
  } else if (!column.indices().empty() || !column.assign_plain(section.rows, section.values[0])) {
    for (std::size_t row = 0; row < section.rows.size(); ++row) {
      column.store(entities.at(section.rows[row]), section.values[row]);
    }
  }
}

void add_hidden(HiddenRows& rows, const Section& section) {
  for (const std::uint32_t index : section.disabled) rows.hide(index, std::nullopt);
  for (std::size_t at = 0; at < section.timed.size(); ++at)
    rows.hide(section.timed[at], section.seconds[at]);
}

void install(RelationColumn& column, IncomingSection& section) {
  const auto first = static_cast<std::uint32_t>(column.links().size());
  for (std::size_t link = 0; link < section.rows.size(); ++link) {
    column.append(section.rows[link], section.targets[link], section.values[link]);
  }
  order_new_links(column, End::source, section.source_order, first);
  order_new_links(column, End::target, section.target_order, first);
}

}  // namespace tarn::detail::io
