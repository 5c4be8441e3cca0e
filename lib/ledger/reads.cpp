#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/ledger/reads.hpp>

namespace tarn::detail {
namespace {

/// The last write that waits, or null. `gone` is set if the value is due to be removed after that.
const Write* waiting_write(const World& world, const ComponentColumn& column, Entity entity,
                           View view, bool& gone) noexcept {
  if (view == View::stored) return nullptr;
  const auto find = [&](Topic topic) {
    return column.waits() ? world.queue.find(about(topic, column, entity)) : Note{};
  };
  const Note write = find(Topic::write);
  gone = view == View::final &&
         (find(Topic::removal).command > write.command ||
          (!write && world.queue.under_way(Change::Kind::removal, entity, &column) != nullptr));
  return static_cast<const Write*>(write.data);
}

}  // namespace

std::uint32_t pool_of(const World& world, const ComponentColumn& column, Entity entity,
                      View view) noexcept {
  bool gone = false;
  const Write* write = waiting_write(world, column, entity, view, gone);
  if (gone) return no_pool;
  return write != nullptr ? write->pool.index() : column.pool_editor().pool_of(entity);
}

void* own_value(const World& world, const ComponentColumn& column, Entity entity,
                View view) noexcept {
  if (column.pools() != nullptr && view != View::stored) {
    const std::uint32_t pool = pool_of(world, column, entity, view);
    return pool != no_pool ? pool_value(world, column, pool) : nullptr;
  }
  bool gone = false;
  const Write* write = waiting_write(world, column, entity, view, gone);
  if (gone) return nullptr;
  if (write != nullptr && write->value != nullptr) return write->value;
  const std::size_t row = column.indices().row_of(entity.index());
  return row != SparseIntSet::npos ? column.value_at(row) : nullptr;
}

std::pair<Entity, void*> find_holder(const World& world, const ComponentColumn& column,
                                     Entity entity, View view) noexcept {
  const RelationColumn* bases =
      column.policy().inheritance == Inherit::shared ? find_relation<InstanceOf>(world) : nullptr;
  // A link that is due to go is still read, so for the moment the bases may form a ring.
  for (std::size_t left = world.entities.size(); entity && left != 0; --left) {
    if (void* value = own_value(world, column, entity, view)) return {entity, value};
    entity = first_linked(world, bases, End::source, entity, view);
  }
  return {};
}

void* visible_value(const World& world, const ComponentColumn& column, Entity entity,
                    View view) noexcept {
  return find_holder(world, column, entity, view).second;
}

bool is_doomed(const World& world, Entity entity) noexcept {
  return world.queue.find(death_of(entity)) ||
         world.queue.under_way(Change::Kind::removal, entity, nullptr) != nullptr;
}

std::string_view name_of(const World& world, Entity entity) noexcept {
  const Column* names = world.types.find(type_key<EntityName>);
  if (names == nullptr || !world.entities.alive(entity)) return {};
  const void* own = own_value(world, *names->as_component(), entity);
  return own != nullptr ? static_cast<const EntityName*>(own)->text : std::string_view();
}

std::string label_of(const World& world, Entity entity) {
  const std::string_view name = name_of(world, entity);
  return name.empty() ? to_string(entity) : to_string(entity).append(" \"").append(name) + '"';
}

void raise_unreadable(const World& world, const ComponentColumn* column, std::string_view type,
                      Entity entity) {
  if (column != nullptr) type = column->name();
  world.entities.check_alive(entity, type);
  if (column != nullptr && visible_value(world, *column, entity) != nullptr) {
    raise(ErrorCode::read_only, {"entity ", label_of(world, entity), " inherits its ", type,
                                 " from its base: read it as const, or set one of its own"});
  }
  raise(ErrorCode::missing, {"entity ", label_of(world, entity), " has no ", type});
}

void* owned_value(const World& world, const ComponentColumn& column, Entity entity) {
  void* value = own_value(world, column, entity);
  if (value == nullptr) raise_unreadable(world, &column, {}, entity);
  return value;
}

}  // namespace tarn::detail
