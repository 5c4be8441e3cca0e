// Taking components from an entity.
#include <algorithm>
#include <array>

#include <boost/container/small_vector.hpp>

#include <tarn/core/platform.h>
#include <tarn/ledger/pooled_writes.hpp>

#include "remove_hooks.hpp"
#include "waiting_timers.hpp"

namespace tarn::detail {
namespace {

/// The columns are not null.
template <class Columns>
[[TARN_ALWAYS_INLINE]] inline void run_remove_hooks(World& world, Entity entity,
                                                    const Columns& columns, FirstError& errors) {
  for (Column* column : columns) {
    column->prepare_to_erase(entity);
    column->on_remove.prepare(entity);
  }
  const UnderWay removal(world.queue,
                         {Change::Kind::removal, entity, {columns.data(), columns.size()}});
  for (Column* column : columns) run_on_remove(world, *column, entity, errors);
  for (Column* column : columns) run_on_destroy(world, *column, entity, errors);
}

template <class Columns>
[[TARN_ALWAYS_INLINE]] inline void remove_now(World& world, Entity entity, const Columns& columns) {
  FirstError errors;
  run_remove_hooks(world, entity, columns, errors);
  for (Column* column : columns) errors.attempt([&] { column->erase(entity); });
  errors.rethrow();
}

template <class Columns>
[[TARN_NOINLINE]] bool remove_later(World& world, Entity entity, const Columns& columns) {
  for (const Column* column : columns) keep_timers(world, *column, entity);
  bool had = false;
  world.queue.push(entity, columns.size(), [entity, columns = columns](World& later) {
    remove_now(later, entity, columns);
  });
  for (Column* column : columns) {
    had |= own_value(world, *column->as_component(), entity, View::final) != nullptr;
    world.queue.involve(*column);
    world.queue.note(about(Topic::removal, *column, entity));
  }
  return had && !is_doomed(world, entity);
}

template <class Columns>
bool remove_from(World& world, Entity entity, const Columns& columns) {
  bool had = false;
  now_or_later(world.queue, "remove", [&](When when) {
    if (when == When::later) return void(had = remove_later(world, entity, columns));
    for (const Column* column : columns) had |= column->contains(entity);
    if (had) remove_now(world, entity, columns);
  });
  return had;
}

[[TARN_FLATTEN, TARN_NOINLINE]] bool remove_one(World& world, Entity entity, Column* column) {
  return remove_from(world, entity, std::array{column});
}

}  // namespace

bool remove(World& world, Entity entity, std::span<Column* const> columns) {
  if (columns.size() == 1 && columns[0] != nullptr) return remove_one(world, entity, columns[0]);
  boost::container::small_vector<Column*, 4> known;
  for (Column* column : columns) {
    if (column != nullptr && std::ranges::count(known, column) == 0) known.push_back(column);
  }
  return remove_from(world, entity, known);
}

void remove(World& world, Column& column, Entity entity, When when) {
  const std::array only{&column};
  when == When::now ? remove_now(world, entity, only) : void(remove_later(world, entity, only));
}

void remove_through(World& world, Entity entity, ComponentColumn& column,
                    FunctionRef<void()> take) {
  owned_value(world, column, entity);
  if (column.pools() != nullptr) check_can_edit(world, column, entity);
  Deferral deferral(world.queue);
  FirstError errors;
  run_remove_hooks(world, entity, std::array<Column*, 1>{&column}, errors);
  // Once the hooks have run the value must go, even if it cannot be handed over.
  if (errors.attempt(take) || column.watches_removal())
    errors.attempt([&] { column.erase(entity); });
  errors.rethrow();
  deferral.close();
}

}  // namespace tarn::detail
