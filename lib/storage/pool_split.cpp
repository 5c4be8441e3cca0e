#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/error.hpp>
#include <tarn/storage/pool_split.hpp>

namespace tarn::detail {

PoolSplit::PoolSplit(const PoolTable& table, std::span<const Entity> entities,
                     std::string_view type) {
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> group_of(
      std::min(entities.size(), table.count()));
  members_.reserve(entities.size());
  for (const Entity entity : entities) {
    const std::size_t row = table.indices().row_of(entity.index());
    if (row == SparseIntSet::npos) raise_missing(entity, type);
    const std::uint32_t pool = table.pool_of()[row];
    const auto [found, fresh] =
        group_of.try_emplace(pool, static_cast<std::uint32_t>(groups_.size()));
    if (fresh) groups_.push_back({.from = pool});
    ++groups_[found->second].size;
    members_.push_back({.row = static_cast<std::uint32_t>(row), .group = found->second});
  }
}

void PoolSplit::commit(PoolTable& table, PoolTable::OnDrop on_drop) {
  // Interning can send several groups to one pool, and that pool may be one that others leave.
  if (table.members().built()) {
    boost::unordered_flat_map<std::uint32_t, std::size_t> joiners;
    for (const Group& group : groups_) table.expect(group.to, joiners[group.to] += group.size);
  }

  for (const Group& group : groups_) table.hold(group.to);
  for (const Member member : members_) {
    on_drop(table.move(member.row, table.indices()[member.row], groups_[member.group].to));
  }
  for (const Group& group : groups_) {
    table.expect(group.to, 0);  // some may have been in it already
    table.let_go(group.to);
  }
}

}  // namespace tarn::detail
