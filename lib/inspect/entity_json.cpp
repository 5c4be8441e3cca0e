#include <algorithm>
#include <array>

#include <tarn/inspect/entity_json.hpp>
#include <tarn/inspect/ids.hpp>
#include <tarn/inspect/names.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/pools.hpp>
#include <tarn/reflect/relations.hpp>

#include "parts.hpp"

namespace tarn::detail::inspect {
namespace {

bool means_a_name(std::string_view word) noexcept {
  constexpr std::array<std::string_view, 3> words{"name", "label", "title"};
  return std::ranges::any_of(words, [word](auto one) { return io::same_but_for_case(one, word); });
}

/// The string of a component called `Name` or the like, or of a field that is. Null if it has none.
const std::string* name_in(const TypeInfo& info, const void* value) {
  const bool is_a_name = means_a_name(unqualified(info.name));
  if (info.type->kind() == Kind::string) return is_a_name ? &string_at(value) : nullptr;
  for (const Field& field : info.type->fields()) {
    if (field.type->kind() == Kind::string && (is_a_name || means_a_name(field.name))) {
      return &string_at(field.in(value));
    }
  }
  return nullptr;
}

std::vector<Entity> first_of(const LinkedEntities& linked) {
  std::vector<Entity> first;
  for (const Entity entity : linked) {
    if (first.size() == EntityWriter::most_listed) break;
    first.push_back(entity);
  }
  return first;
}

void put_ids(io::Output& out, const std::vector<Entity>& entities) {
  out.put('[');
  for (const Entity& entity : entities) {
    if (&entity != entities.data()) out.put(", ");
    io::put_entity(out, entity);
  }
  out.put(']');
}

}  // namespace

void EntityWriter::put_entity(JsonObject& json, Entity entity, Shown shown) const {
  const auto tree = ledger_->relation<ChildOf>();
  const std::string_view label = label_of(entity);
  json.entity("id", entity);
  label.empty() ? json.null("label") : json.text("label", label);
  json.flag("disabled", !ledger_->enabled(entity));
  json.flag("prefab", ledger_->has<Prefab>(entity));
  json.entity("parent", tree.targets(entity).front());
  json.entity("base", ledger_->base_of(entity));
  json.number("child_count", tree.sources(entity).size());
  json.object("components", [&](JsonObject& components) {
    for (const ComponentId id : by_id::components_of(*ledger_, entity)) {
      components.object(types_[static_cast<std::size_t>(id)].name,
                        [&](JsonObject& one) { put_component(one, entity, id, shown); });
    }
  });
  if (shown != Shown::links) return;
  put_ids(json.member("children"), first_of(tree.sources(entity)));
  json.object("links", [&](JsonObject& links) { put_links(links, entity); });
}

void EntityWriter::put_component(JsonObject& json, Entity entity, ComponentId id,
                                 Shown shown) const {
  const TypeInfo& info = types_[static_cast<std::size_t>(id)];
  const bool is_own = by_id::owns(*ledger_, entity, id);
  json.flag("enabled", by_id::enabled(*ledger_, entity, id));
  json.flag("inherited", !is_own);
  if (info.pooled && is_own) {
    const by_id::PoolInfo pool = by_id::pool(*ledger_, entity, id);
    json.text("pool", pool_name(pool.id));
    json.number("pool_size", pool.size);
  }
  if (shown != Shown::names && info.type != nullptr) {
    json.value("value", *info.type, by_id::get(*ledger_, entity, id));
  }
}

/// A pooled name is more likely that of a team or a material, so any other goes before it.
std::string_view EntityWriter::label_of(Entity entity) const {
  constexpr std::size_t longest = 200;
  const std::string_view own = name_of(LedgerAccess::world(*ledger_), entity);
  if (!own.empty()) return io::cut_short(own, longest);
  for (const bool pooled : {false, true}) {
    for (const TypeInfo& info : types_) {
      if (info.is_relation || info.type == nullptr || info.pooled != pooled) continue;
      const void* value = by_id::try_get(*ledger_, entity, info.id);
      const std::string* name = value != nullptr ? name_in(info, value) : nullptr;
      if (name != nullptr && !name->empty()) return io::cut_short(*name, longest);
    }
  }
  return {};
}

void EntityWriter::put_links(JsonObject& json, Entity entity) const {
  for (const TypeInfo& info : types_) {
    if (!info.is_relation) continue;
    const LinkedEntities targets = by_id::targets(*ledger_, entity, info.id);
    const LinkedEntities sources = by_id::sources(*ledger_, info.id, entity);
    if (targets.empty() && sources.empty()) continue;

    const auto put_link = [&](JsonObject& link, Entity other, Entity from, Entity to) {
      link.entity("id", other);
      if (info.type == nullptr || io::is_blank(*info.type)) return;
      link.value("value", *info.type, by_id::get_link(*ledger_, from, info.id, to));
    };
    json.object(info.name, [&](JsonObject& relation) {
      relation.number("target_count", targets.size());
      relation.objects("targets", first_of(targets),
                       [&](JsonObject& link, Entity to) { put_link(link, to, entity, to); });
      relation.number("source_count", sources.size());
      relation.objects("sources", first_of(sources),
                       [&](JsonObject& link, Entity from) { put_link(link, from, from, entity); });
    });
  }
}

}  // namespace tarn::detail::inspect
