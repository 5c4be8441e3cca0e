#include "arguments.hpp"

#include <tarn/core/error.hpp>

namespace tarn::detail {
namespace {

/// A run-time column may refuse to copy a value to another entity, yet take a copy from the caller.
const ValueOps& ops_to_take(const Column& column) noexcept {
  if (column.recipe.key == nullptr) return internals(*type_in(column.recipe)).ops;
  const ComponentColumn* component = column.as_component();
  return component != nullptr ? component->ops() : column.as_relation()->ops();
}

void check_source(const ValueOps& ops, std::string_view type, by_id::Source source) {
  if (source.address() == nullptr) return check_default(ops, type);
  if (source.moves() ? ops.move == nullptr : ops.copy == nullptr) {
    raise(ErrorCode::not_copyable,
          {type, source.moves() ? " cannot be moved" : " cannot be copied; pass Source::moved"});
  }
}

void check_movable(const Column& column) {
  if (ops_to_take(column).move != nullptr) return;
  raise(ErrorCode::not_copyable, {column.name(), " cannot be moved, so only add can store one"});
}

void* movable_address(by_id::Source source) noexcept {
  return const_cast<void*>(source.address());  // NOLINT(*-const-cast): `moved` took it as mutable
}

}  // namespace

ComponentColumn& component_at(const World& world, ComponentId id) {
  Column& column = world.types.at(id);
  if (column.as_component() == nullptr) {
    raise(ErrorCode::invalid_argument,
          {column.name(), " is a relation, not a component: use relation<", column.name(),
           ">() or the calls for links"});
  }
  return *column.as_component();
}

ComponentColumn& pooled_at(const World& world, ComponentId id) {
  ComponentColumn& column = component_at(world, id);
  if (column.pools() == nullptr)
    raise(ErrorCode::invalid_argument, {column.name(), " is not pooled"});
  return column;
}

RelationColumn& relation_at(const World& world, ComponentId id) {
  Column& column = world.types.at(id);
  if (column.as_relation() == nullptr) {
    raise(ErrorCode::invalid_argument, {column.name(), " is a component, not a relation"});
  }
  return *column.as_relation();
}

void check_default(const ValueOps& ops, std::string_view type) {
  if (ops.construct == nullptr) raise(ErrorCode::invalid_argument, {type, " has no default value"});
}

void check_editable(const ComponentColumn& column) {
  if (column.writable) return;
  raise(ErrorCode::read_only,
        {column.name(), " is pooled or read-only: change it with set, modify or set_shared"});
}

ValueBox boxed(const ValueOps& ops, std::string_view type, by_id::Source source, void* place) {
  check_source(ops, type, source);
  if (source.address() == nullptr || !source.moves()) return ValueBox(ops, source.address(), place);
  return ValueBox::moved_from(ops, movable_address(source), place);
}

ValueBox boxed(const Column& column, by_id::Source source, ValueBox::Room* room) {
  check_movable(column);
  const ValueOps& ops = ops_to_take(column);
  return boxed(ops, column.name(), source, room != nullptr ? room->of(ops) : nullptr);
}

}  // namespace tarn::detail
