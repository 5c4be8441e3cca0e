// Walks over the parts of a value, of whatever kind.
#include <algorithm>

#include <tarn/core/undo.hpp>

#include "cells.hpp"
#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

/// A key cannot change where it is, so the map is filled anew if one does.
std::size_t visit_entries(const Type& type, void* map, FunctionRef<void(Entity&)> visit) {
  const Type& key = type.key();
  std::vector<MapEntry> entries = type.entries(map);
  Cells keys;
  const Undo release([&] { keys.release(key, Memory{}); });
  if (key.holds_entities()) keys.make_room(key, Memory{}, entries.size());
  std::size_t dropped = 0;
  bool changed = false;
  for (MapEntry& entry : entries) {
    if (key.holds_entities()) {
      keys.append_copy(key, Memory{}, entry.key);
      void* copy = keys.at(key, keys.size - 1);
      dropped += key.visit_entities(copy, visit);
      changed |= !key.equal(std::exchange(entry.key, copy), copy);
    }
    if (entry.value != nullptr) dropped += type.element().visit_entities(entry.value, visit);
  }
  return dropped + (changed ? type.assign(map, std::move(entries)) : 0);
}

/// It is made anew only if a handle changes, since that loses what the stand-in does not have.
std::size_t visit_stand_in(const Type& type, void* value, FunctionRef<void(Entity&)> visit) {
  const ValueBox stand_in = stand_in_for(type, value);
  bool changed = false;
  const std::size_t dropped = type.element().visit_entities(stand_in.get(), [&](Entity& entity) {
    const Entity before = entity;
    visit(entity);
    changed |= entity != before;
  });
  if (changed) internals(type).convert.from(stand_in.get(), value);
  return dropped;
}

}  // namespace

ValueBox stand_in_for(const Type& type, const void* value) {
  ValueBox stand_in(internals(type.element()).ops);
  internals(type).convert.to(value, stand_in.get());
  return stand_in;
}

const Type& as_written(const Type& type) noexcept {
  const Type* written = &type;
  while (written->kind() == Kind::stand_in) written = internals(*written).element;
  return *written;
}

bool any_part(const Type& type, const void* value,
              FunctionRef<bool(const Type&, const void*)> test) {
  if (type.kind() == Kind::stand_in) return test(type.element(), stand_in_for(type, value).get());
  if (type.kind() == Kind::variant) {
    const Field* held = type.held(value);
    return held != nullptr && test(*held->type, type.data(value));
  }
  if (is_keyed(type.kind())) {
    return std::ranges::any_of(type.entries(value), [&](const MapEntry& entry) {
      return test(type.key(), entry.key) ||
             (entry.value != nullptr && test(type.element(), entry.value));
    });
  }
  if (!is_sequence(type.kind())) {
    return std::ranges::any_of(
        type.fields(), [&](const Field& field) { return test(*field.type, field.in(value)); });
  }
  const auto* first = static_cast<const std::byte*>(type.data(value));
  for (std::size_t at = 0, count = type.count(value); at < count; ++at) {
    if (test(type.element(), first + (at * type.element().size()))) return true;
  }
  return false;
}

}  // namespace detail

std::size_t Type::visit_entities(void* value, FunctionRef<void(Entity&)> visit) const {
  if (!holds_entities()) return 0;
  if (is_keyed(kind())) return detail::visit_entries(*this, value, visit);
  if (kind() == Kind::stand_in) return detail::visit_stand_in(*this, value, visit);
  if (kind() == Kind::entity) visit(*static_cast<Entity*>(value));
  std::size_t dropped = 0;
  detail::any_part(*this, value, [&](const Type& part, const void* at) {
    dropped += part.visit_entities(detail::mutable_address(at), visit);
    return false;
  });
  return dropped;
}

bool Type::any_entity(const void* value, FunctionRef<bool(Entity)> test) const {
  if (kind() == Kind::entity) return test(*static_cast<const Entity*>(value));
  return holds_entities() && detail::any_part(*this, value, [test](const Type& part, auto* at) {
           return part.any_entity(at, test);
         });
}

}  // namespace tarn
