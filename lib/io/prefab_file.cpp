#include "prefab_file.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <system_error>

#include <tarn/io/float_mode.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/ledger/ledger.hpp>

#include "catalog.hpp"
#include "files.hpp"
#include "json_scalars.hpp"
#include "staged_values.hpp"
#include "value_reader.hpp"

namespace tarn::detail::io {
namespace {

/// One entity of a prefab, with its bases worked in.
struct Blueprint {
  struct Part {
    const KnownType* known;
    StagedValues value;
    bool present = true;  // a tag can be taken away again
    bool enabled = true;
    EarlierValues earlier_values{};
  };

  std::size_t parent = 0;  // its place in the list; the first has none
  std::vector<Part> parts{};
  std::string name{};
  std::vector<std::size_t> children{};
};

/// Many JSON libraries write null for an object or a list that was never filled.
std::optional<JsonValue> find_given(JsonValue object, std::string_view name) {
  const std::optional<JsonValue> found = find_member(object, name);
  return found && found->is(JsonKind::null) ? std::nullopt : found;
}

class PrefabText {
 public:
  PrefabText(std::string bytes, std::filesystem::path file, Reading& reading)
      : path(std::move(file)),
        bytes_(std::move(bytes)),
        document_(decode_text(bytes_, converted_, name()), name(), reading.limits()) {
    reading.admit(bytes_.size());
  }

  [[nodiscard]] std::string name() const { return path.empty() ? "<prefab>" : text_of(path); }
  [[nodiscard]] JsonValue root() const noexcept { return document_.root(); }

  std::filesystem::path path;

 private:
  std::string bytes_;
  std::string converted_;
  JsonDocument document_;
};

class PrefabReader {
 public:
  PrefabReader(const World& world, Reading& reading)
      : reading_(&reading), known_(known_types(world, TypeRole::component)) {}

  void read(std::string_view bytes, const std::filesystem::path& path) {
    const ExactFloats exact;
    blueprints.emplace_back();
    read_text(text_at(path, [bytes] { return std::string(bytes); }), 0, 0);
  }

  /// Parents come before their children.
  std::deque<Blueprint> blueprints;

 private:
  /// Each file is read once, however many name it.
  const PrefabText& text_at(const std::filesystem::path& path,
                            FunctionRef<std::string()> get_bytes) {
    std::error_code unresolved;
    const auto real = path.empty() ? path : std::filesystem::canonical(path, unresolved);
    const std::string key = text_of(unresolved ? path : real);
    const auto found = texts_.find(key);
    if (found != texts_.end()) return found->second;
    return texts_.try_emplace(key, get_bytes(), path, *reading_).first->second;
  }

  void read_text(const PrefabText& text, std::size_t entity, std::size_t depth) {
    open_.push_back(&text);
    const auto format =
        text.root().is(JsonKind::object) ? find_member(text.root(), "format") : std::nullopt;
    if (format && format->text() == "tarn") text.root().fail("this is a save: call load or merge");
    read_entity(text.root(), entity, depth);
    open_.pop_back();
  }

  void read_base(JsonValue json, std::size_t entity, std::size_t depth) {
    std::string given(json.string());
    if (open_.back()->path.empty()) {
      json.fail("a prefab from a stream or bytes can name a file only if LoadOptions::name is set");
    }
    std::ranges::replace(given, '\\', '/');
    const std::filesystem::path path = open_.back()->path.parent_path() / path_of(given);
    std::error_code ignored;
    if (given.find('\0') != std::string::npos || !std::filesystem::is_regular_file(path, ignored)) {
      raise(ErrorCode::io, {json(), ": there is no file ", text_of(path)});
    }
    const PrefabText& base = text_at(path, [&] { return read_file(path, reading_->limits()); });
    if (const auto again = std::ranges::find(open_, &base); again != open_.end()) {
      std::string cycle;
      for (const PrefabText* text : std::span(again, open_.end())) cycle += text->name() + " -> ";
      raise(ErrorCode::cycle, {json(), ": the bases form a cycle: ", cycle, base.name()});
    }
    read_text(base, entity, depth + 1);
  }

  void read_entity(JsonValue json, std::size_t entity, std::size_t depth) {
    const Limits& limits = reading_->limits();
    if (depth > limits.depth) raise_limit(json(), "nesting", "depth", limits.depth);
    reading_->claim(json, 1, 256);
    if (json.is(JsonKind::array)) return read_components(json, entity);

    const std::optional<JsonValue> data = find_member(json, "data");
    if (!data) {
      check_members(*reading_, json,
                    {"name", "description", "base", "components", "enabled", "children",
                     "overrides", "type", "prefabName", "blueprintType", "schema_version",
                     "schemaVersion", "metadata", "editorState"});
    }
    if (const auto base = find_given(json, "base")) read_base(*base, entity, depth);
    if (data) read_data(*data, entity);
    if (const auto components = find_given(json, "components"))
      read_components(*components, entity);
    if (const auto name = find_given(json, "name")) blueprints[entity].name = name->text();
    if (const auto enabled = find_given(json, "enabled")) read_enabled(*enabled, entity, !data);
    if (const auto overrides = find_given(json, "overrides"))
      read_overrides(*overrides, entity, depth);
    if (const auto children = find_given(json, "children")) {
      for (const JsonValue child : children->items()) read_child(child, entity, depth + 1);
    }
  }

  void read_child(JsonValue json, std::size_t parent, std::size_t depth) {
    const std::size_t most = reading_->limits().entities;
    if (blueprints.size() >= most) raise_limit(json(), "the number of entities", "entities", most);
    blueprints[parent].children.push_back(blueprints.size());
    blueprints.push_back({.parent = parent});
    if (json.is(JsonKind::string)) return read_base(json, blueprints.size() - 1, depth);
    read_entity(json, blueprints.size() - 1, depth);
  }

  void read_data(JsonValue data, std::size_t entity) {
    if (!find_member(data, "components") && !find_member(data, "nodes")) {
      data.fail(R"(expected "components" or "nodes" in it)");
    }
    if (const auto components = find_given(data, "components"))
      read_components(*components, entity);
    const auto nodes = find_given(data, "nodes");
    if (!nodes) return;
    // The other members of a node, its position among them, belong to the editor.
    for (const JsonValue node : nodes->items()) read_entry(node, "componentType", entity);
  }

  void read_components(JsonValue json, std::size_t entity) {
    if (!json.is(JsonKind::array)) {
      for (const auto [name, value] : json.members()) read_component(name, value, entity);
      return;
    }
    for (const JsonValue entry : json.items()) {
      check_members(*reading_, entry, {"type", "properties", "enabled"});
      read_entry(entry, "type", entity);
    }
  }

  void read_entry(JsonValue entry, std::string_view type_key, std::size_t entity) {
    const auto enabled = find_given(entry, "enabled");
    if (enabled && !read_bool(*enabled)) return;
    read_component(get_member(entry, type_key), find_given(entry, "properties"), entity);
  }

  /// What the entity already has of the type is the start, so a later mention adds to an earlier.
  void read_component(JsonValue name, std::optional<JsonValue> fields, std::size_t entity) {
    const KnownType* known = find_component(name);
    if (known == nullptr) return;
    reading_->claim(name, 1, known->type->size() + 64);
    Blueprint::Part* part = part_of(entity, *known);
    if (part == nullptr) {
      part = &blueprints[entity].parts.emplace_back(
          Blueprint::Part{known, StagedValues(*known->type, 1)});
      part->value.append();
    }
    part->present = !fields || !is_blank(*known->type) || fields->text() != "false";
    if (!fields || !part->present) return;
    ValueReader reader(*reading_);
    reader.earlier_values = &part->earlier_values;
    reader.read(*fields, *known->type, part->value[0]);
    // A handle in a file would name whichever entity the ledger happens to have there.
    known->type->visit_entities(part->value[0], [&](Entity& entity) {
      if (!std::exchange(entity, {})) return;
      reading_->warn(*fields, "a prefab file cannot name an entity, so one in " + known->name +
                                  " is left null");
    });
  }

  /// Writes over children that the bases have given.
  void read_overrides(JsonValue json, std::size_t entity, std::size_t depth) {
    std::multimap<std::string, std::size_t, std::less<>> children;
    for (const std::size_t child : blueprints[entity].children)
      children.emplace(blueprints[child].name, child);
    for (const auto [name, changes] : json.members()) {
      const std::size_t count = children.count(name.text());
      if (count != 1)
        name.fail("the base has " + std::to_string(count) +
                  " children of this name, where it needs one");
      read_entity(changes, children.find(name.text())->second, depth + 1);
    }
  }

  /// An editor's file may have a flag of its own under that key.
  void read_enabled(JsonValue json, std::size_t entity, bool is_native) {
    if (!json.is(JsonKind::object)) {
      if (is_native) reading_->warn(json, R"("enabled" takes components by name, and is skipped)");
      return;
    }
    for (const auto [name, wanted] : json.members()) {
      const KnownType* known = find_component(name);
      if (known == nullptr) continue;
      Blueprint::Part* part = part_of(entity, *known);
      if (part == nullptr) name.fail("this prefab has no " + known->name);
      part->enabled = read_bool(wanted);
    }
  }

  /// Null if it has none yet.
  Blueprint::Part* part_of(std::size_t entity, const KnownType& known) {
    std::vector<Blueprint::Part>& parts = blueprints[entity].parts;
    const auto found = std::ranges::find_if(parts, [&known](const Blueprint::Part& other) {
      return other.known == &known ||
             (known.builtin != nullptr && other.known->builtin == known.builtin);
    });
    return found != parts.end() ? &*found : nullptr;
  }

  [[nodiscard]] const KnownType* find_component(JsonValue json) const {
    constexpr std::string_view suffix = "_data";
    const std::string_view name = trimmed(json.string());
    const KnownType* known = find_type(known_, name, json);
    const std::size_t stem = name.size() - std::min(name.size(), suffix.size());
    if (known == nullptr && same_but_for_case(name.substr(stem), suffix)) {
      known = find_type(known_, name.substr(0, stem), json);
    }
    const std::string_view obstacle = known != nullptr ? why_unsavable(*known->type) : unknown_type;
    if (obstacle.empty()) return known;
    reading_->warn(json, skipped(TypeRole::component, name, obstacle));
    return nullptr;
  }

  Reading* reading_;
  std::vector<KnownType> known_;
  std::map<std::string, PrefabText> texts_;
  std::vector<const PrefabText*> open_;
};

}  // namespace

Entity load_prefab_file(Ledger& ledger, Reading& reading, std::string_view bytes,
                        const std::filesystem::path& path) {
  World& world = LedgerAccess::world(ledger);
  PrefabReader reader(world, reading);
  reader.read(bytes, path);

  std::vector<Entity> made;
  made.reserve(reader.blueprints.size());
  Undo undo([&] {
    // Children first, since a cascade takes memory, and there may be none.
    for (const Entity entity : made | std::views::reverse) {
      FirstError().attempt([&] { ledger.destroy(entity); });
    }
  });
  for (const Blueprint& blueprint : reader.blueprints) {
    const Entity entity = made.emplace_back(ledger.create(Prefab{}));
    if (made.size() > 1) ledger.relation<ChildOf>().add(entity, made[blueprint.parent]);
    if (!blueprint.name.empty()) ledger.set_name(entity, blueprint.name);
    std::vector<Write> writes;
    writes.reserve(blueprint.parts.size());
    for (const Blueprint::Part& part : blueprint.parts) {
      if (part.present)
        writes.push_back({column_of(ledger, *part.known).as_component(), part.value[0]});
    }
    world.entities.check_alive(entity);
    write(world, entity, writes);
    for (const Blueprint::Part& part : blueprint.parts) {
      if (!part.present || part.enabled) continue;
      set_visibility(world, *column_of(ledger, *part.known).as_component(), entity,
                     {.enabled = false, .if_present = true});
    }
  }
  undo.dismiss();
  return made.front();
}

}  // namespace tarn::detail::io
