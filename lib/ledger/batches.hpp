// What the files of the write path share.
#pragma once

#include <algorithm>
#include <span>

#include <boost/container/small_vector.hpp>

#include <tarn/ledger/writes.hpp>

namespace tarn::detail {

/// The writes of a batch that do something, each after the adds that it requires.
class WriteList {
 public:
  struct Entry {
    Write* write;  // null for the add of a requirement
    ComponentColumn* column;
    bool fresh;  // the entity has no value
  };

  WriteList(const World& world, Entity entity, std::span<Write> writes, View view)
      : world_(world), entity_(entity), writes_(writes), view_(view) {
    for (const Write& write : writes) list(*write.column);
  }

  boost::container::small_vector<Entry, 8> entries;

 private:
  void list(ComponentColumn& column) {
    if (std::ranges::find(entries, &column, &Entry::column) != entries.end()) return;
    const auto given = std::ranges::find(writes_, &column, &Write::column);
    const Write::Kind kind = given != writes_.end() ? given->kind : Write::Kind::add;
    const bool fresh = own_value(world_, column, entity_, view_) == nullptr;
    if (kind == Write::Kind::edit && fresh) return;
    if (kind == Write::Kind::add && visible_value(world_, column, entity_, view_) != nullptr)
      return;
    if (fresh) {
      for (ComponentColumn* required : column.requirements()) list(*required);
    }
    entries.push_back({given != writes_.end() ? &*given : nullptr, &column, fresh});
  }

  const World& world_;
  Entity entity_;
  std::span<Write> writes_;
  View view_;
};

/// Whether a write to this value acts at once although changes are deferred.
[[nodiscard]] bool acts_at_once(const World& world, const ComponentColumn& column,
                                Entity entity) noexcept;

/// Queues one batch, moving its values to where look-ups find them.
void queue_writes(World& world, Entity entity, std::span<Write> writes);

/// Gives each of some new entities a copy of each value, which it may move from. Those of a pooled
/// type share one pool.
void write_copies(World& world, std::span<const Entity> entities, std::span<Write> originals,
                  When when);

/// A copy in the queue's arena.
[[nodiscard]] std::span<const Entity> keep_copy(World& world, std::span<const Entity> entities);

/// A copy for a read-only storage to take back; if there can be none, the value itself.
[[nodiscard]] inline ValueBox copy_to_edit(const ValueOps& ops, void* value,
                                           void* place = nullptr) {
  return ops.copy != nullptr ? ValueBox(ops, value, place)
                             : ValueBox::moved_from(ops, value, place);
}

/// A share of the pool that `member` is in.
[[nodiscard]] Write share_of(const World& world, ComponentColumn& column, Entity member, When when);
/// A share of a new pool that takes `value`, or if it is to be `interned` of an equal one.
[[nodiscard]] Write share_new(World& world, ComponentColumn& column, void* value, bool interned,
                              When when);
/// Decides the pool of a write that must wait, and takes its value unless that is the entity's own.
void choose_pool(World& world, Entity entity, Write& write);
/// Leaves the three notes of such a write, which the last command holds.
void note_pool(World& world, const Write& write, std::uint32_t from) noexcept;
/// Whether `modify` may edit a pooled value where it is, and after that the pool that it is in.
[[nodiscard]] bool edits_in_place(const World& world, const ComponentColumn& column, Entity entity,
                                  When when);
[[nodiscard]] PoolId edit_in_place(World& world, ComponentColumn& column, Entity entity, Edit edit);

}  // namespace tarn::detail
