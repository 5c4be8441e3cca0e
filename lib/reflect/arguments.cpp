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

void check_writable(const ComponentColumn& column) {
  if (column.writable) return;
  raise(ErrorCode::read_only,
        {column.name(), " is pooled or read-only: change it with set, modify or set_shared"});
}

ValueBox boxed(const ValueOps& ops, std::string_view type, by_id::Source source) {
  check_source(ops, type, source);
  if (source.address() == nullptr || !source.moves()) return ValueBox(ops, source.address());
  return ValueBox::moved_from(ops, movable_address(source));
}

ValueBox boxed(const Column& column, by_id::Source source) {
  check_movable(column);
  return boxed(ops_to_take(column), column.name(), source);
}

OwnValue::OwnValue(const Column& column, by_id::Source source) {
  const ValueOps& ops = ops_to_take(column);
  if (ops.size > room_.size() || ops.alignment > alignof(std::max_align_t)) {
    box_ = boxed(column, source);
    return;
  }
  check_movable(column);
  check_source(ops, column.name(), source);
  if (source.address() == nullptr) {
    ops.construct(ops, room_.data());
  } else if (source.moves()) {
    ops.move(ops, room_.data(), movable_address(source));
  } else {
    ops.copy(ops, room_.data(), source.address());
  }
  ops_ = &ops;
}

OwnValue::~OwnValue() {
  if (ops_ != nullptr) ops_->destroy(*ops_, room_.data());
}

}  // namespace tarn::detail
