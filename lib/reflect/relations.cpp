#include <tarn/reflect/relations.hpp>

#include "arguments.hpp"

namespace tarn::by_id {

using detail::relation_at;
using detail::RelationColumn;
using detail::world_of;

void add_link(Ledger& ledger, Entity from, ComponentId relation, Entity to) {
  RelationColumn& column = relation_at(world_of(ledger), relation);
  detail::check_default(column.ops(), column.name());
  detail::link(world_of(ledger), column, from, to, nullptr);
}

void set_link(Ledger& ledger, Entity from, ComponentId relation, Entity to, Source value) {
  RelationColumn& column = relation_at(world_of(ledger), relation);
  detail::link(world_of(ledger), column, from, to, detail::OwnValue(column, value).get());
}

bool remove_link(Ledger& ledger, Entity from, ComponentId relation, Entity to) {
  return detail::unlink(world_of(ledger), relation_at(world_of(ledger), relation), from, to);
}

bool remove_links(Ledger& ledger, Entity from, ComponentId relation) {
  return detail::unlink_all(world_of(ledger), relation_at(world_of(ledger), relation), from);
}

bool has_link(const Ledger& ledger, Entity from, ComponentId relation, Entity to) {
  return try_get_link(ledger, from, relation, to) != nullptr;
}

const void* get_link(const Ledger& ledger, Entity from, ComponentId relation, Entity to) {
  if (const void* value = try_get_link(ledger, from, relation, to)) return value;
  detail::raise_no_link(world_of(ledger), world_of(ledger).types.at(relation).name(), from, to);
}

const void* try_get_link(const Ledger& ledger, Entity from, ComponentId relation, Entity to) {
  return detail::link_value(world_of(ledger), &relation_at(world_of(ledger), relation), from, to);
}

LinkedEntities targets(const Ledger& ledger, Entity from, ComponentId relation) {
  return {world_of(ledger), &relation_at(world_of(ledger), relation), detail::End::source, from};
}

LinkedEntities sources(const Ledger& ledger, ComponentId relation, Entity to) {
  return {world_of(ledger), &relation_at(world_of(ledger), relation), detail::End::target, to};
}

}  // namespace tarn::by_id
