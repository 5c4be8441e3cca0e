// Whether a write happens now or waits in the queue.
#include <boost/container/small_vector.hpp>

#include <tarn/ledger/reads.hpp>
#include <tarn/ledger/soloist.hpp>
#include <tarn/ledger/writes.hpp>

#include "kept_writes.hpp"

namespace tarn::detail {

void queue_writes(World& world, Entity entity, std::span<const Write> writes) {
  if (writes.empty()) return;
  KeptWrites kept(world.queue.buffer(), writes);
  for (const Write& write : writes) world.queue.announce(entity, *write.column);
  world.queue.buffer().push(entity, [entity, kept = std::move(kept)](World& later) {
    write_now(later, entity, kept.writes());
  });
}

namespace {

/// Queues what must wait, and returns the rest, which it has moved to the front.
std::span<Write> queue_what_must_wait(World& world, Entity entity, std::span<Write> writes) {
  boost::container::small_vector<Write, 4> later;
  std::size_t at_once = 0;
  for (const Write& write : writes) {
    if (acts_at_once(world, *write.column, entity)) {
      writes[at_once++] = write;
    } else {
      later.push_back(write);
    }
  }
  queue_writes(world, entity, {later.data(), later.size()});
  return writes.first(at_once);
}

}  // namespace

void write(World& world, Entity entity, std::span<Write> writes) {
  if (world.queue.deferring()) {
    writes = queue_what_must_wait(world, entity, writes);
    if (writes.empty()) return;
    const Nesting nesting(world.queue, entity, *writes.front().column);
    return write_now(world, entity, writes);
  }
  Deferral deferral(world.queue);
  write_now(world, entity, writes);
  deferral.close();
}

void finish_add_slowly(World& world, ComponentColumn& column, Entity entity) {
  SoleDeferral deferral(world.queue);
  notify_set(column, entity);
  deferral.close();
}

void raise_unreadable(const World& world, const ComponentColumn* column, std::string_view type,
                      Entity entity) {
  if (column != nullptr) type = column->name();
  world.entities.check_alive(entity, type);
  if (column != nullptr && inherited_row(world, *column, entity.index()) != SparseIntSet::npos) {
    raise(ErrorCode::read_only, {"entity ", to_string(entity), " inherits its ", type,
                                 " from its base: read it as const, or set one of its own"});
  }
  raise_missing(entity, type);
}

void check_owns(const World& world, const ComponentColumn& column, Entity entity) {
  if (!column.contains(entity)) raise_unreadable(world, &column, {}, entity);
}

void check_may_own(const World& world, const ComponentColumn& column, Entity entity) {
  if (world.queue.empty()) check_owns(world, column, entity);
}

void modify_now(World& world, ComponentColumn& column, Entity entity, FunctionRef<void()> edit) {
  check_owns(world, column, entity);
  Deferral deferral(world.queue);
  {
    const Nesting nesting(world.queue, entity, column);
    edit();
    notify_set(column, entity);
  }
  deferral.close();
}

void mark_changed(World& world, ComponentColumn& column, Entity entity) {
  const auto notify = [&column, entity](World& now) { modify_now(now, column, entity, [] {}); };
  if (!world.queue.deferring() || acts_at_once(world, column, entity)) return notify(world);
  check_may_own(world, column, entity);
  queue_edit(world, column, entity, notify);
}

}  // namespace tarn::detail
