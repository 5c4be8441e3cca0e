// The routes under /entities. A hook may undo what an edit did, so each looks again before it
// answers.
#include <algorithm>
#include <utility>

#include <tarn/inspect/dependents.hpp>
#include <tarn/inspect/entity_json.hpp>
#include <tarn/inspect/expression.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/relations.hpp>

#include "edits.hpp"
#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

/// The body of `POST /entities`.
struct NewEntity {
  std::vector<std::pair<std::string, Value>> components;
  Entity parent;
  Entity base;
};

Entity read_live_entity(const Ledger& ledger, std::optional<io::JsonValue> json) {
  if (!json || json->is(io::JsonKind::null)) return {};
  const std::optional<Entity> entity = inspect::parse_entity(json->text());
  if (!entity) json->fail_as_not(R"(an entity, such as "7v0")");
  if (!ledger.alive(*entity)) json->fail("entity " + to_string(*entity) + " is not alive");
  return *entity;
}

NewEntity read_new_entity(const Ledger& ledger, io::Reading& reading, io::JsonValue json) {
  io::check_members(reading, json, {"components", "parent", "base"});
  NewEntity wanted{.components = {},
                   .parent = read_live_entity(ledger, io::find_member(json, "parent")),
                   .base = read_live_entity(ledger, io::find_member(json, "base"))};
  const std::optional<io::JsonValue> components = io::find_member(json, "components");
  if (!components) return wanted;

  const inspect::TypeNames names(ledger);
  for (const auto [key, given] : components->members()) {
    const inspect::NamedType& named = names.find(key.text(), inspect::Among::components);
    const auto is_it = [&named](const auto& earlier) { return earlier.first == named.name; };
    if (std::ranges::any_of(wanted.components, is_it)) key.fail(named.name + " is given twice");
    Value value = default_value(described(named.type, named.name));
    io::read_value(reading, given, value.type(), value.address());
    wanted.components.emplace_back(named.name, std::move(value));
  }
  return wanted;
}

Entity make_entity(Ledger& ledger, NewEntity& wanted) {
  std::vector<by_id::Item> items;
  items.reserve(wanted.components.size());
  for (auto& [name, value] : wanted.components) {
    items.push_back({by_id::component(ledger, name), by_id::Source::moved(value.address())});
  }
  const Entity entity =
      wanted.base ? by_id::instantiate(ledger, wanted.base, items) : by_id::create(ledger, items);
  if (ledger.alive(entity) && ledger.alive(wanted.parent)) {
    by_id::add_link(ledger, entity, by_id::relation(ledger, "tarn::ChildOf"), wanted.parent);
  }
  return entity;
}

std::string entity_body(const Ledger& ledger, Entity entity) {
  return inspect::json_object([&](inspect::JsonObject& json) {
    if (!ledger.alive(entity)) return json.entity("id", entity);
    inspect::EntityWriter(ledger).put_entity(json, entity, inspect::Shown::links);
  });
}

/// What `/entities/{id}/components/{name}` names.
struct Slot {
  explicit Slot(const Call& call)
      : entity(call.live_entity(call.target.segments[1])),
        component(call.type_named(call.target.segments[3], inspect::Among::components)),
        value(component.in_use ? by_id::try_get(call.ledger(), entity, component.id) : nullptr) {}

  void require_value() const {
    if (value != nullptr) return;
    throw Refusal(Status::not_found, "missing",
                  "entity " + to_string(entity) + " has no " + component.name);
  }

  void require_own_value(const Ledger& ledger) const {
    require_value();
    if (by_id::owns(ledger, entity, component.id)) return;
    throw Refusal(Status::conflict, "inherited",
                  "entity " + to_string(entity) + " reads " + component.name +
                      " from its base, and has none of its own");
  }

  [[nodiscard]] std::string text() const { return component.name + " of " + to_string(entity); }

  Entity entity;
  inspect::NamedType component;
  const void* value;  ///< its own or an inherited one; null if it has none
};

std::string component_body(const Ledger& ledger, Entity entity, ComponentId id) {
  return inspect::json_object([&](inspect::JsonObject& json) {
    inspect::EntityWriter(ledger).put_component(json, entity, id, inspect::Shown::values);
  });
}

}  // namespace

Response answer_with_entities(const Call& call, std::vector<Entity> entities) {
  Window window = call.window();
  const inspect::Shown shown = call.flag("values") ? inspect::Shown::values : inspect::Shown::names;
  try {
    inspect::keep_matches(call.ledger(), call.parameter("query"), entities);
  } catch (const Error& error) {
    throw Refusal(Status::bad_request, "bad_query", io::cause_of(error));
  }
  if (const std::string_view around = call.parameter("around"); !around.empty()) {
    const auto found = std::ranges::find(entities, Call::any_entity(around));
    if (found != entities.end()) window.turn_to(static_cast<std::size_t>(found - entities.begin()));
  }
  const inspect::EntityWriter writer(call.ledger());
  return window.answer(entities, [&](inspect::JsonObject& json, Entity entity) {
    writer.put_entity(json, entity, shown);
  });
}

Response list_entities(const Call& call) {
  const auto tree = call.ledger().relation<ChildOf>();
  const std::string_view parent = call.parameter("parent");
  if (!parent.empty() && parent != "null") {
    const LinkedEntities children = tree.sources(call.live_entity(parent));
    return answer_with_entities(call, {children.begin(), children.end()});
  }
  std::vector<Entity> entities = by_id::all_entities(call.ledger());
  if (parent == "null") std::erase_if(entities, [&tree](Entity one) { return tree.has(one); });
  return answer_with_entities(call, std::move(entities));
}

Response create_entity(const Call& call) {
  const Body body(call.request.body.empty() ? "{}" : call.request.body);
  NewEntity wanted;
  body.interpret(
      [&](io::Reading& reading) { wanted = read_new_entity(call.ledger(), reading, body.root()); });
  Entity entity;
  call.change("create an entity", [&](Ledger& ledger) { entity = make_entity(ledger, wanted); });
  return {.status = Status::created,
          .body = entity_body(call.ledger(), entity),
          .headers = {{"Location", "/entities/" + to_string(entity)}}};
}

Response get_entity(const Call& call) {
  return {.body = entity_body(call.ledger(), call.live_entity(call.target.segments[1]))};
}

Response destroy_entity(const Call& call) {
  const Entity entity = call.live_entity(call.target.segments[1]);
  call.change("destroy " + to_string(entity), [entity](Ledger& ledger) { ledger.destroy(entity); });
  return {.status = Status::no_content};
}

Response get_dependents(const Call& call) {
  const Entity entity = call.live_entity(call.target.segments[1]);
  return {.body = inspect::json_object([&](inspect::JsonObject& json) {
            inspect::put_dependents(json, call.ledger(), entity);
          })};
}

Response get_component(const Call& call) {
  const Slot slot(call);
  slot.require_value();
  return {.body = component_body(call.ledger(), slot.entity, slot.component.id)};
}

Response write_component(const Call& call) {
  const Slot slot(call);
  const inspect::NamedType& component = slot.component;
  ComponentId id = component.id;
  const auto use = [&](Ledger& ledger) {
    if (!component.in_use) id = by_id::component(ledger, component.name);
    return id;
  };
  if (call.request.method == "PATCH") slot.require_value();

  if (call.request.method == "PUT" && call.request.body.empty()) {
    call.change("add " + slot.text(),
                [&](Ledger& ledger) { by_id::add(ledger, slot.entity, use(ledger)); });
  } else {
    const auto set = [&](Ledger& ledger, by_id::Source value) {
      by_id::set(ledger, slot.entity, use(ledger), value);
    };
    const auto modify = [&](Ledger& ledger, const by_id::Edit& edit) {
      by_id::modify(ledger, slot.entity, id, edit);
    };
    write_value(call, described(component.type, component.name),
                {slot.text(), slot.value, set, modify});
  }
  if (!by_id::has(call.ledger(), slot.entity, id)) return {.status = Status::no_content};
  return {.status = slot.value != nullptr ? Status::ok : Status::created,
          .body = component_body(call.ledger(), slot.entity, id)};
}

Response remove_component(const Call& call) {
  const Slot slot(call);
  slot.require_own_value(call.ledger());
  call.change("remove " + slot.text(),
              [&slot](Ledger& ledger) { by_id::remove(ledger, slot.entity, slot.component.id); });
  return {.status = Status::no_content};
}

Response get_heirs(const Call& call) {
  const Slot slot(call);
  slot.require_value();
  return {.body = inspect::json_object([&](inspect::JsonObject& json) {
            json.number("total",
                        inspect::count_heirs(call.ledger(), {&slot.entity, 1}, slot.component));
          })};
}

Response switch_component(const Call& call) {
  const Slot slot(call);
  slot.require_own_value(call.ledger());
  const bool enables = call.request.method == "DELETE";
  if (by_id::enabled(call.ledger(), slot.entity, slot.component.id) != enables) {
    call.change((enables ? "enable " : "disable ") + slot.text(), [&](Ledger& ledger) {
      (enables ? by_id::enable : by_id::disable)(ledger, slot.entity, slot.component.id);
    });
  }
  return {.status = Status::no_content};
}

}  // namespace tarn::detail::explorer
