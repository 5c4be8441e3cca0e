#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>

#include <tarn/reflect/components.hpp>

#include "arguments.hpp"

namespace tarn {
namespace detail {
namespace {

/// The writes of one call, with the values that they move from.
class IdBatch {
 public:
  IdBatch(const World& world, std::span<const by_id::Item> items) {
    for (const by_id::Item& item : items) list(component_at(world, item.id));
    for (std::size_t at = 0; at < items.size(); ++at) {
      writes_[at].value = values_.emplace_back(boxed(*writes_[at].column, items[at].value)).get();
    }
  }
  /// An `add`.
  IdBatch(const World& world, std::span<const ComponentId> ids) {
    for (const ComponentId id : ids) {
      ComponentColumn& column = component_at(world, id);
      check_default(column.ops(), column.name());
      list(column).kind = Write::Kind::add;
    }
  }

  [[nodiscard]] std::span<Write> writes() noexcept { return {writes_.data(), writes_.size()}; }

  [[nodiscard]] std::span<Write> writes_for(const World& world, Entity entity) {
    world.entities.check_alive(entity,
                               writes_.empty() ? std::string_view() : writes_[0].column->name());
    return writes();
  }

  /// For a call that gives the values to many entities.
  [[nodiscard]] std::span<Write> writes_to_copy() {
    for (const Write& write : writes_) {
      if (write.column->pools() != nullptr || write.column->ops().copy != nullptr) continue;
      raise(ErrorCode::not_copyable, {write.column->name(), " cannot be copied to many entities"});
    }
    return writes();
  }

 private:
  Write& list(ComponentColumn& column) {
    if (std::ranges::count(writes_, &column, &Write::column) != 0) {
      raise(ErrorCode::invalid_argument, {"one call names ", column.name(), " twice"});
    }
    return writes_.emplace_back(Write{&column});
  }

  boost::container::small_vector<Write, 4> writes_;
  boost::container::small_vector<ValueBox, 4> values_;
};

template <class As = ComponentColumn>
auto components_at(const World& world, std::span<const ComponentId> ids) {
  boost::container::small_vector<As*, 4> columns;
  for (const ComponentId id : ids) columns.push_back(&component_at(world, id));
  return columns;
}

/// Throws if the entity is not alive.
ComponentColumn& column_to_write(const World& world, ComponentId id, Entity entity) {
  ComponentColumn& column = component_at(world, id);
  world.entities.check_alive(entity, column.name());
  return column;
}

Signal& signal_of(Column& column, by_id::Hook hook) {
  if (hook == by_id::Hook::on_add) return column.on_add;
  if (hook == by_id::Hook::on_set) return column.on_set;
  if (hook == by_id::Hook::on_remove) return column.on_remove;
  if (hook == by_id::Hook::before_set && column.as_component() != nullptr) return column.before_set;
  raise(ErrorCode::invalid_argument, {column.name(), " has no such hook"});
}

}  // namespace
}  // namespace detail

namespace by_id {

using detail::column_to_write;
using detail::component_at;
using detail::ComponentColumn;
using detail::IdBatch;
using detail::World;
using detail::world_of;

Entity create(Ledger& ledger, std::span<const Item> items) {
  World& world = world_of(ledger);
  return detail::create_with(world, IdBatch(world, items).writes());
}

std::vector<Entity> create_many(Ledger& ledger, std::size_t count, std::span<const Item> items) {
  World& world = world_of(ledger);
  return detail::create_many_with(world, count, IdBatch(world, items).writes_to_copy());
}

Entity instantiate(Ledger& ledger, Entity base, std::span<const Item> overrides) {
  World& world = world_of(ledger);
  return detail::instantiate_with(world, base, 1, IdBatch(world, overrides).writes()).front();
}

std::vector<Entity> instantiate_many(Ledger& ledger, Entity base, std::size_t count,
                                     std::span<const Item> overrides) {
  World& world = world_of(ledger);
  return detail::instantiate_with(world, base, count, IdBatch(world, overrides).writes_to_copy());
}

void set(Ledger& ledger, Entity entity, ComponentId id, Source value) {
  World& world = world_of(ledger);
  ComponentColumn& column = column_to_write(world, id, entity);
  detail::write(world, column, entity, detail::OwnValue(column, value).get());
}

void set(Ledger& ledger, Entity entity, std::span<const Item> items) {
  World& world = world_of(ledger);
  world.entities.check_alive(entity);
  detail::write(world, entity, IdBatch(world, items).writes());
}

void add(Ledger& ledger, Entity entity, ComponentId id) { add(ledger, entity, {&id, 1}); }

void add(Ledger& ledger, Entity entity, std::span<const ComponentId> ids) {
  World& world = world_of(ledger);
  detail::write(world, entity, IdBatch(world, ids).writes_for(world, entity));
}

bool remove(Ledger& ledger, Entity entity, ComponentId id) {
  return remove(ledger, entity, {&id, 1});
}

bool remove(Ledger& ledger, Entity entity, std::span<const ComponentId> ids) {
  World& world = world_of(ledger);
  const auto columns = detail::components_at<detail::Column>(world, ids);
  return world.entities.alive(entity) && !columns.empty() &&
         detail::remove(world, entity, {columns.data(), columns.size()});
}

void modify(Ledger& ledger, Entity entity, ComponentId id, const Edit& edit) {
  World& world = world_of(ledger);
  ComponentColumn& column = column_to_write(world, id, entity);
  detail::check_given(edit);
  detail::modify(world, column, entity, edit);
}

void mark_changed(Ledger& ledger, Entity entity, ComponentId id) {
  World& world = world_of(ledger);
  detail::mark_changed(world, column_to_write(world, id, entity), entity);
}

void clear(Ledger& ledger, ComponentId id) {
  detail::remove_from_all(world_of(ledger), world_of(ledger).types.at(id));
}

bool has(const Ledger& ledger, Entity entity, ComponentId id) {
  return try_get(ledger, entity, id) != nullptr;
}

const void* get(const Ledger& ledger, Entity entity, ComponentId id) {
  if (const void* value = try_get(ledger, entity, id)) return value;
  detail::raise_unreadable(world_of(ledger), &component_at(world_of(ledger), id), {}, entity);
}

const void* try_get(const Ledger& ledger, Entity entity, ComponentId id) {
  const World& world = world_of(ledger);
  const ComponentColumn& column = component_at(world, id);
  return world.entities.alive(entity) ? detail::visible_value(world, column, entity) : nullptr;
}

bool owns(const Ledger& ledger, Entity entity, ComponentId id) {
  const ComponentColumn& column = component_at(world_of(ledger), id);
  return ledger.alive(entity) && detail::own_value(world_of(ledger), column, entity) != nullptr;
}

void* get_mut(Ledger& ledger, Entity entity, ComponentId id) {
  if (void* value = try_get_mut(ledger, entity, id)) return value;
  detail::raise_unreadable(world_of(ledger), &component_at(world_of(ledger), id), {}, entity);
}

void* try_get_mut(Ledger& ledger, Entity entity, ComponentId id) {
  const ComponentColumn& column = component_at(world_of(ledger), id);
  detail::check_editable(column);
  return ledger.alive(entity) ? detail::own_value(world_of(ledger), column, entity) : nullptr;
}

std::vector<ComponentId> components_of(const Ledger& ledger, Entity entity) {
  std::vector<ComponentId> ids;
  for (const auto& column : world_of(ledger).types.all()) {
    if (column->as_component() == nullptr || !has(ledger, entity, column->id())) continue;
    ids.push_back(column->id());
  }
  return ids;
}

std::vector<Entity> holders(const Ledger& ledger, ComponentId id) {
  const World& world = world_of(ledger);
  const SparseIntSet& indices = world.types.at(id).indices();
  std::vector<Entity> entities(indices.size());
  std::ranges::transform(indices, entities.begin(), detail::CurrentGeneration{&world.entities});
  return entities;
}

std::vector<Entity> all_entities(const Ledger& ledger) { return world_of(ledger).entities.all(); }

void require(Ledger& ledger, ComponentId dependent, ComponentId required) {
  World& world = world_of(ledger);
  ComponentColumn& first = component_at(world, required);
  detail::check_default(first.ops(), first.name());
  detail::require(world, component_at(world, dependent), first);
}

void disable(Ledger& ledger, Entity entity, ComponentId id) {
  World& world = world_of(ledger);
  detail::set_visibility(world, column_to_write(world, id, entity), entity, {.enabled = false});
}

void enable(Ledger& ledger, Entity entity, ComponentId id) {
  World& world = world_of(ledger);
  detail::set_visibility(world, column_to_write(world, id, entity), entity, {.enabled = true});
}

bool enabled(const Ledger& ledger, Entity entity, ComponentId id) {
  return detail::is_enabled(world_of(ledger), &component_at(world_of(ledger), id), entity);
}

void enable_after(Ledger& ledger, Entity entity, ComponentId id, Seconds delay) {
  World& world = world_of(ledger);
  detail::enable_after(world, column_to_write(world, id, entity), entity, delay);
}

void stagger(Ledger& ledger, std::span<const Entity> entities, std::span<const ComponentId> ids,
             Seconds step, std::size_t cycle) {
  World& world = world_of(ledger);
  const auto columns = detail::components_at(world, ids);
  detail::stagger(world, {columns.data(), columns.size()}, entities, step, cycle);
}

std::optional<Seconds> time_left(const Ledger& ledger, Entity entity, ComponentId id) {
  return detail::time_left(world_of(ledger), &component_at(world_of(ledger), id), entity);
}

Connection listen(Ledger& ledger, ComponentId id, Hook hook,
                  std::function<void(const Event&)> listener, ListenerOptions options) {
  World& world = world_of(ledger);
  detail::check_given(listener);
  return detail::listen(world, detail::signal_of(world.types.at(id), hook), options,
                        std::move(listener));
}

}  // namespace by_id
}  // namespace tarn
