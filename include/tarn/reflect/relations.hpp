// Relations by id.
#pragma once

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/ledger/linked_entities.hpp>
#include <tarn/reflect/components.hpp>

namespace tarn::by_id {

/// Links them with a default value, unless they are linked.
void add_link(Ledger& ledger, Entity from, ComponentId relation, Entity to);
/// Links them, or replaces the value of their link.
void set_link(Ledger& ledger, Entity from, ComponentId relation, Entity to, Source value);
bool remove_link(Ledger& ledger, Entity from, ComponentId relation, Entity to);
bool remove_links(Ledger& ledger, Entity from, ComponentId relation);

[[nodiscard]] bool has_link(const Ledger& ledger, Entity from, ComponentId relation, Entity to);
/// The value is good until a link of this relation comes or goes.
[[nodiscard]] const void* get_link(const Ledger& ledger, Entity from, ComponentId relation,
                                   Entity to);
[[nodiscard]] const void* try_get_link(const Ledger& ledger, Entity from, ComponentId relation,
                                       Entity to);
[[nodiscard]] LinkedEntities targets(const Ledger& ledger, Entity from, ComponentId relation);
[[nodiscard]] LinkedEntities sources(const Ledger& ledger, ComponentId relation, Entity to);

}  // namespace tarn::by_id
