#include "waiting_keys.hpp"

#include <tarn/ledger/key_look_ups.hpp>

namespace tarn::detail {
namespace {

const WaitingKey* last_to_wait(const World& world, const Column& column, std::size_t hash) {
  return static_cast<const WaitingKey*>(world.queue.find({Topic::key, column.id(), hash}).data);
}

/// Null if the entity will have none.
const void* final_value(const World& world, const ComponentColumn& column, Entity entity) noexcept {
  const bool stays = world.entities.alive(entity) && !is_doomed(world, entity);
  return stays ? own_value(world, column, entity, View::final) : nullptr;
}

Entity first_holder(const World& world, const ComponentColumn& column, Entity stored,
                    std::size_t hash, const auto& holds) {
  Entity found = stored && holds(stored) ? stored : Entity{};
  for_each_waiting(world, column, hash, [&](Entity entity) {
    if (!found && holds(entity)) found = entity;
  });
  return found;
}

}  // namespace

void for_each_waiting(const World& world, const ComponentColumn& column, std::size_t hash,
                      FunctionRef<void(Entity)> fn) {
  for (const auto* key = last_to_wait(world, column, hash); key != nullptr; key = key->earlier) {
    if (world.entities.alive(key->entity)) fn(key->entity);
  }
}

Entity final_holder(const World& world, const ComponentColumn& column, Entity stored,
                    std::size_t hash, FunctionRef<bool(const void*)> has_key) {
  return first_holder(world, column, stored, hash, [&](Entity entity) {
    const void* value = final_value(world, column, entity);
    return value != nullptr && has_key(value);
  });
}

Entity readable_holder(const World& world, const ComponentColumn& column, Entity stored,
                       std::size_t hash, FunctionRef<bool(const void*)> has_key) {
  if (const Entity found = final_holder(world, column, stored, hash, has_key)) return found;
  return first_holder(world, column, stored, hash, [&](Entity entity) {
    const void* value = own_value(world, column, entity);
    return value != nullptr && has_key(value);
  });
}

void check_key_is_free(const World& world, Entity entity, const Write& write, When when) {
  const ComponentColumn& column = *write.column;
  if (!column.has_unique_key() || write.value == nullptr) return;
  Entity holder = column.keys->holder(column, write.value);
  if (when == When::later) {
    if (is_doomed(world, entity)) return;  // the write will be skipped
    holder = final_holder(world, column, holder, column.keys->hash(write.value),
                          [&](const void* value) { return column.keys->same(value, write.value); });
  }
  if (!holder || holder == entity) return;
  raise_key_taken(label_of(world, entity), column.name(), label_of(world, holder));
}

WaitingKey& prepare_key(World& world, Entity entity, const Write& write) {
  const ComponentColumn& column = *write.column;
  const std::size_t hash = column.keys->hash(write.value);
  // Without those that have let go of it, a key that passes from hand to hand keeps a short list.
  const WaitingKey* earlier = last_to_wait(world, column, hash);
  for (; earlier != nullptr; earlier = earlier->earlier) {
    const void* value = final_value(world, column, earlier->entity);
    if (earlier->entity != entity && value != nullptr && column.keys->hash(value) == hash) break;
  }
  return world.queue.buffer().keep(WaitingKey{&column, hash, entity, earlier});
}

void note_key(World& world, WaitingKey& key) noexcept {
  world.queue.note({Topic::key, key.column->id(), key.hash}, &key);
}

}  // namespace tarn::detail
