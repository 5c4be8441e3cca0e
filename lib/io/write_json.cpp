#include <algorithm>

#include <tarn/io/json_schema.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/shapes.hpp>

#include "catalog.hpp"
#include "outgoing.hpp"

namespace tarn::detail::io {
namespace {

/// Those that are not the defaults.
void put_options(JsonBlock& block, const Section& section) {
  const auto option = [&block](bool chosen, std::string_view name, std::string_view json) {
    if (chosen) block.member(name).put(json);
  };
  const Policy& policy = section.policy;
  option(policy.inheritance == Inherit::shared, "inheritance", R"("shared")");
  option(policy.on_delete == Cleanup::destroy, "on_delete", R"("destroy")");
  option(policy.on_delete_target == Cleanup::destroy, "on_delete_target", R"("destroy")");
  option(policy.exclusive, "exclusive", "true");
  option(policy.acyclic, "acyclic", "true");
  option(section.pooled, "storage", R"("pooled")");
  option(section.interns_on_write, "dedup", R"("on_write")");
  option(section.order.order == RowOrder::kept, "row_order", R"("kept")");
  option(section.order.order == RowOrder::by_pool, "row_order", R"("by_pool")");
  if (section.order.added != 0) put_number(block.member("added"), section.order.added);
  if (section.order.erased != 0) put_number(block.member("erased"), section.order.erased);
  if (section.pooled) {
    put_number(block.member("last_serial"), std::uint64_t{section.layout.last_serial});
  }
}

/// Nothing, for an empty list.
template <class Items, class PutItem>
void put_lines(JsonBlock& parent, std::string_view name, std::string_view brackets,
               const Items& items, const PutItem& put_item) {
  if (items.empty()) return;
  JsonBlock block = parent.nest(name, brackets);
  for (std::size_t at = 0; at < items.size(); ++at) put_item(block, at);
  block.close();
}

void put_numbers(JsonBlock& parent, std::string_view name, std::span<const std::uint32_t> numbers) {
  put_lines(parent, name, "[]", numbers, [numbers](JsonBlock& list, std::size_t at) {
    put_number(list.item(), std::uint64_t{numbers[at]});
  });
}

void put_entities(JsonBlock& root, const Population& population) {
  JsonBlock alive = root.nest("entities", "[]");
  std::vector<Entity> vacant;
  for (std::uint32_t index = 0; index < population.slots.size(); ++index) {
    if (population.occupied(index)) {
      put_entity(alive.item(), population.at(index));
    } else {
      vacant.emplace_back(index, static_cast<std::uint32_t>(~population.slots[index]));
    }
  }
  alive.close();
  const auto put_list = [&root](std::string_view name, std::span<const Entity> entities) {
    put_lines(root, name, "[]", entities, [entities](JsonBlock& list, std::size_t at) {
      put_entity(list.item(), entities[at]);
    });
  };
  put_list("vacant", vacant);
  put_list("destroy_later", population.doomed);
}

void put_pools(JsonBlock& block, const OutgoingSection& section) {
  put_lines(block, "pools", "[]", section.layout.pools, [&](JsonBlock& list, std::size_t at) {
    const auto [index, serial, state] = section.layout.pools[at];
    Output& out = list.item();
    out.put(R"({"index": )");
    put_number(out, std::uint64_t{index});
    out.put(R"(, "serial": )");
    put_number(out, std::uint64_t{serial});
    if (state == PoolState::interned) out.put(R"(, "state": "interned")");
    if (state == PoolState::pinned) out.put(R"(, "state": "pinned")");
    out.put(R"(, "value": )");
    put_value(out, *section.type, section.value(at));
    out.put('}');
  });
  put_numbers(block, "vacant_pools", section.layout.vacant);
}

void put_component(JsonBlock& block, const OutgoingSection& section, const Population& population) {
  if (section.pooled) put_pools(block, section);
  put_lines(block, "rows", "{}", section.rows, [&](JsonBlock& rows, std::size_t row) {
    Output& out = rows.member(population.at(section.rows[row]));
    if (section.pooled) return put_number(out, std::uint64_t{section.pool_of[row]});
    put_value(out, *section.type, section.value(row));
  });
  put_lines(block, "disabled", "[]", section.disabled, [&](JsonBlock& list, std::size_t at) {
    put_entity(list.item(), population.at(section.disabled[at]));
  });
  put_lines(block, "timers", "{}", section.timed, [&](JsonBlock& timers, std::size_t at) {
    put_number(timers.member(population.at(section.timed[at])), section.seconds[at]);
  });
}

void put_links(JsonBlock& block, const OutgoingSection& section, const Population& population) {
  put_lines(block, "links", "[]", section.rows, [&](JsonBlock& list, std::size_t link) {
    Output& out = list.item();
    out.put(R"({"from": )");
    put_entity(out, population.at(section.rows[link]));
    out.put(R"(, "to": )");
    put_entity(out, population.at(section.targets[link]));
    if (!is_blank(*section.type)) {
      out.put(R"(, "value": )");
      put_value(out, *section.type, section.value(link));
    }
    out.put('}');
  });
  put_numbers(block, "source_order", section.source_order);
  put_numbers(block, "target_order", section.target_order);
}

}  // namespace

void put_head(Output& out, const Outgoing& save, FunctionRef<void(JsonBlock&)> put_population,
              FunctionRef<void(JsonBlock&, const OutgoingSection&)> put_section) {
  SchemaWriter schema;
  for (const Section& section : save.sections) schema.add(*section.type);

  JsonBlock root(out, "{}");
  put_string(root.member("format"), "tarn");
  put_number(root.member("version"), std::uint64_t{format_version});
  schema.put_table(root);
  put_population(root);
  if (save.population.first_generation != 0) {
    put_number(root.member("first_generation"), std::int64_t{save.population.first_generation});
  }
  if (save.population.reset) root.member("reset").put("true");
  if (const auto wait = save.population.alignment_wait) put_number(root.member("alignment"), *wait);
  const std::vector<Entity>& floors = save.population.floors;
  put_lines(root, "next_handles", "[]", floors,
            [&](JsonBlock& list, std::size_t at) { put_entity(list.item(), floors[at]); });
  const StageClocks& clocks = save.population.clocks;
  put_lines(root, "remainders", "{}", clocks.names(), [&](JsonBlock& list, std::size_t at) {
    put_number(list.member(clocks.names()[at]), *clocks.find(clocks.names()[at]));
  });

  for (const TypeRole role : {TypeRole::component, TypeRole::relation, TypeRole::resource}) {
    if (std::ranges::count(save.sections, role, &Section::role) == 0) continue;
    JsonBlock group = root.nest(std::string(to_string(role)) + "s", "{}");
    for (const OutgoingSection& section : save.sections) {
      if (section.role != role) continue;
      JsonBlock block = group.nest(section.name, "{}");
      schema.put_type(block.member("type"), *section.type);
      put_options(block, section);
      put_section(block, section);
      block.close();
    }
    group.close();
  }
  put_lines(
      root, "absent_resources", "[]", save.absent_resources,
      [&](JsonBlock& list, std::size_t at) { put_string(list.item(), save.absent_resources[at]); });
  root.close();
  out.put('\n');
}

void write_json(const Outgoing& save, Sink sink) {
  Output out(sink);
  put_head(
      out, save, [&](JsonBlock& root) { put_entities(root, save.population); },
      [&](JsonBlock& block, const OutgoingSection& section) {
        if (section.role == TypeRole::component)
          return put_component(block, section, save.population);
        if (section.role == TypeRole::relation) return put_links(block, section, save.population);
        put_value(block.member("value"), *section.type, section.value(0));
      });
  out.flush();
}

}  // namespace tarn::detail::io
