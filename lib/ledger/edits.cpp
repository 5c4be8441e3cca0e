// `modify` and `mark_changed`. The user's function always runs at once; only hooks may wait.
#include "batches.hpp"

namespace tarn::detail {
namespace {

void run_on_set(ComponentColumn& column, Entity entity, void* value) {
  FirstError errors;
  column.on_set.tell_all({entity, value}, errors);
  errors.rethrow();
}

void edit_where_it_is(World& world, ComponentColumn& column, Entity entity, Edit edit, When when) {
  void* value = owned_value(world, column, entity);
  if (when == When::now || acts_at_once(world, column, entity)) {
    column.on_set.prepare(entity);
    edit(value);
    return run_on_set(column, entity, value);
  }
  bool& edited = world.queue.buffer().keep(false);
  world.queue.push(entity, 0, [&column, entity, &edited](World&) {
    if (edited && column.contains(entity)) run_on_set(column, entity, column.value_of(entity));
  });
  edit(value);
  edited = true;
}

/// For a pooled or read-only value, which ends in a write.
void edit_and_write(World& world, ComponentColumn& column, Entity entity, Edit edit, When when) {
  CommandQueue& queue = world.queue;
  if (const Change* outer = queue.under_way(Change::Kind::edit, entity, &column)) {
    return edit(outer->copy);
  }
  void* value = owned_value(world, column, entity);
  const auto last_write = [&] { return queue.find(about(Topic::write, column, entity)).command; };
  const std::uint64_t before = last_write();
  const auto edit_as_only_one = [&, edited = static_cast<Column*>(&column)](void* copy) {
    const UnderWay editing(queue, {Change::Kind::edit, entity, {&edited, 1}, {}, copy});
    edit(copy);
  };

  Write result{.column = &column, .kind = Write::Kind::edit};
  ValueBox::Room room;
  ValueBox copy;
  if (column.pools() != nullptr && edits_in_place(world, column, entity, when)) {
    result.pool = edit_in_place(world, column, entity, edit_as_only_one);
  } else {
    copy = copy_to_edit(column.ops(), value, room.of(column.ops()));
    edit_as_only_one(result.value = copy.get());
  }
  // A write that the function has made comes after this one.
  if (when == When::now || last_write() == before) write(world, entity, {&result, 1}, when);
}

}  // namespace

void modify(World& world, ComponentColumn& column, Entity entity, Edit edit) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const Nesting nesting(world.queue, entity, column);
    (column.writable ? edit_where_it_is : edit_and_write)(world, column, entity, edit, when);
  });
}

void mark_changed(World& world, ComponentColumn& column, Entity entity) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const Nesting nesting(world.queue, entity, column);
    edit_where_it_is(world, column, entity, [](void* /*value*/) {}, when);
  });
}

}  // namespace tarn::detail
