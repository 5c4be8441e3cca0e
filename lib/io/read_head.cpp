#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <tarn/io/float_mode.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/json_schema.hpp>
#include <tarn/io/shapes.hpp>

#include "bytes.hpp"
#include "files.hpp"
#include "incoming.hpp"
#include "json_scalars.hpp"

namespace tarn::detail::io {
namespace {

/// Whether an option that has two values has the one that is not the default.
bool chooses(JsonValue object, std::string_view name, std::string_view usual,
             std::string_view other) {
  const std::optional<JsonValue> given = find_member(object, name);
  if (!given || same_but_for_case(given->text(), usual)) return false;
  if (same_but_for_case(given->text(), other)) return true;
  given->fail_as_not(in_quotes(usual) + " or " + in_quotes(other));
}

Cleanup cleanup_in(JsonValue object, std::string_view name) {
  return chooses(object, name, "remove", "destroy") ? Cleanup::destroy : Cleanup::remove;
}

std::uint64_t count_in(JsonValue object, std::string_view name) {
  const std::optional<JsonValue> given = find_member(object, name);
  return given ? read_whole(*given, 0, std::uint64_t{1} << 53U) : 0;
}

RowOrder row_order_in(JsonValue object, bool pooled) {
  const std::optional<JsonValue> given = find_member(object, "row_order");
  if (pooled && given && same_but_for_case(given->text(), "by_pool")) return RowOrder::by_pool;
  return chooses(object, "row_order", "aligned", "kept") ? RowOrder::kept : RowOrder::aligned;
}

void read_options(Reading& reading, JsonValue json, Section& section) {
  if (section.role == TypeRole::resource) return check_members(reading, json, {"type", "value"});
  section.policy.on_delete = cleanup_in(json, "on_delete");
  if (section.role == TypeRole::relation) {
    check_members(reading, json,
                  {"type", "on_delete", "on_delete_target", "exclusive", "acyclic", "links",
                   "source_order", "target_order"});
    section.policy.on_delete_target = cleanup_in(json, "on_delete_target");
    section.policy.exclusive = read_flag(json, "exclusive");
    section.policy.acyclic = read_flag(json, "acyclic");
    return;
  }
  check_members(reading, json,
                {"type", "inheritance", "on_delete", "storage", "dedup", "last_serial", "pools",
                 "vacant_pools", "rows", "disabled", "timers", "row_order", "added", "erased"});
  if (chooses(json, "inheritance", "copy", "shared")) section.policy.inheritance = Inherit::shared;
  section.pooled = chooses(json, "storage", "plain", "pooled");
  section.interns_on_write = section.pooled && chooses(json, "dedup", "on_request", "on_write");
  section.order = {row_order_in(json, section.pooled), count_in(json, "added"),
                   count_in(json, "erased")};
  if (const auto serial = find_member(json, "last_serial")) {
    section.layout.last_serial = read_integer<std::uint32_t>(*serial);
  }
}

StageClocks read_clocks(JsonValue json) {
  std::map<std::string, double> sorted;
  for (const auto [stage, given] : json.members()) {
    const double remainder = sorted[std::string(stage.text())] = read_double(given);
    if (std::isnan(remainder) || remainder < 0 || remainder >= 1)
      given.fail_as_not("a number from 0 to below 1");
  }
  std::vector<std::string> names;
  std::vector<double> remainders;
  for (const auto& [stage, remainder] : sorted) {
    names.push_back(stage);
    remainders.push_back(remainder);
  }
  return {std::move(names), remainders};
}

void read_floors(JsonValue json, Population& population) {
  for (const JsonValue item : json.items()) {
    const Entity next = population.floors.emplace_back(read_entity(item));
    if (!population.occupied(next.index()) || next <= population.at(next.index()) ||
        next.generation() > std::uint32_t{EntityTable::generation_limit}) {
      item.fail_as_not("a later handle of a slot that has an entity");
    }
  }
}

bool has_member_named(JsonValue object, std::string_view name) {
  bool found = false;
  for (const JsonMember member : object.members()) found = found || member.key.text() == name;
  return found;
}

}  // namespace

void check_version(std::uint64_t version, Where where) {
  if (version != 0 && version <= format_version) return;
  raise_bad_file(where(), "it has format version " + std::to_string(version) +
                              ", and this tarn reads versions 1 to " +
                              std::to_string(format_version));
}

Incoming read_save(const Intake& intake, std::string_view bytes,
                   std::vector<std::uint64_t>& aligned) {
  const ExactFloats exact;
  check_file_size(bytes.size(), intake.name, intake.reading.limits());
  intake.reading.admit(bytes.size());
  if (!bytes.starts_with(binary_mark.substr(0, 5))) return read_json(intake, bytes);
  if (is_aligned(bytes.data(), alignof(std::uint64_t))) return read_binary(intake, bytes);
  aligned.resize((bytes.size() / sizeof(std::uint64_t)) + 1);
  std::memcpy(aligned.data(), bytes.data(), bytes.size());
  return read_binary(intake, chars_at(aligned.data(), bytes.size()));
}

HeadReader::HeadReader(const Intake& intake, JsonValue root, Incoming& file)
    : intake_(&intake), root_(root), file_(&file) {
  const auto format = root.is(JsonKind::object) ? find_member(root, "format") : std::nullopt;
  if (!format) {
    root.fail(R"(this is not a save: it lacks "format": "tarn"; for a prefab, call load_prefab)");
  }
  if (!same_but_for_case(trimmed(format->text()), "tarn")) format->fail_as_not(R"("tarn")");
  const JsonValue version = get_member(root, "version");
  check_version(read_integer<std::uint64_t>(version), version);
  check_members(intake.reading, root,
                {"format", "version", "types", "entities", "vacant", "destroy_later",
                 "first_generation", "reset", "alignment", "remainders", "components", "relations",
                 "resources", "absent_resources", "next_handles"});
  if (const auto generation = find_member(root, "first_generation")) {
    file.population.first_generation =
        static_cast<std::int32_t>(read_whole(*generation, 0, EntityTable::generation_limit - 1));
  }
  file.population.reset = read_flag(root, "reset");
  if (find_member(root, "alignment")) file.population.alignment_wait = count_in(root, "alignment");
  if (const auto clocks = find_member(root, "remainders"))
    file.population.clocks = read_clocks(*clocks);
}

void HeadReader::read_sections(ReadRows read_rows, ReadValues read_values) {
  Reading& reading = intake_->reading;
  ContentsCheck rules(reading, file_->population, root_);
  if (const auto next = find_member(root_, "next_handles")) read_floors(*next, file_->population);
  SchemaReader schema(reading, file_->schema, find_member(root_, "types"));
  std::size_t listed = 0;
  for (const TypeRole role : {TypeRole::component, TypeRole::relation, TypeRole::resource}) {
    const auto group = find_member(root_, std::string(to_string(role)) + "s");
    if (!group) continue;
    const std::size_t most = reading.limits().types;
    listed += group->members().size();
    if (listed > most) raise_limit((*group)(), "the number of types", "types", most);

    const std::vector<KnownType> known = known_types(intake_->world, role);
    std::set<std::string> taken;
    for (const auto [key, json] : group->members()) {
      IncomingSection section;
      section.name = key.text();
      section.role = role;
      read_options(reading, json, section);
      if (const auto type = find_member(json, "type")) section.type = &schema.read_type(*type);
      const bool has_contents = read_rows(json, section);
      if (!find_target(key, *group, known, section, has_contents)) continue;

      const Builtin* builtin = section.target.builtin;
      if (!taken.emplace(builtin != nullptr ? builtin->name : section.target.name).second) {
        key.fail("this " + std::string(to_string(role)) + " is listed twice");
      }
      settle_policy(key, section);
      rules.check(section, section.target.type->size(), key);
      read_values(json, section);
      file_->sections.push_back(std::move(section));
    }
  }
  if (const auto absent = find_member(root_, "absent_resources")) {
    const std::size_t most = reading.limits().types;
    if (absent->items().size() > most)
      raise_limit((*absent)(), "the number of types", "types", most);
    for (const JsonValue name : absent->items())
      file_->absent_resources.emplace_back(name.string());
  }
}

/// Returns false if the type is to be skipped.
bool HeadReader::find_target(JsonValue key, JsonValue group, const std::vector<KnownType>& known,
                             IncomingSection& section, bool has_contents) const {
  const bool opens = intake_->reading.options().open_unknown_types && section.type != nullptr;
  // Without a type of its own, the section is one that a person has typed.
  const KnownType* found =
      find_type(known, section.name, section.type == nullptr ? std::optional(key) : std::nullopt);
  if (found != nullptr && found->name != section.name && has_member_named(group, found->name)) {
    found = nullptr;
  }
  // A save has the built-in types under their full names, so a short one there is the user's own.
  if (found != nullptr && found->builtin != nullptr && found->builtin->name != section.name &&
      section.type != nullptr) {
    found = nullptr;
  }

  std::string_view obstacle = unknown_type;
  if (found != nullptr) {
    section.target = *found;
    obstacle = why_unsavable(*found->type);
    if (section.role == TypeRole::resource &&
        intake_->world.types.declaration(found->name)->transient) {
      obstacle = "it is transient";
    }
  } else if (opens) {
    if (section.name.empty()) key.fail("a type needs a name");
    section.target = {section.name, section.role, section.type};
    section.is_new = true;
    obstacle = why_name_is_taken(intake_->world, section.name, section.role);
  }
  if (!obstacle.empty() && has_contents) {
    intake_->reading.warn(key, skipped(section.role, section.name, obstacle));
    file_->skipped_types.push_back(section.name);
  }
  return obstacle.empty();
}

/// The file's options apply unless the program has chosen its own, or holds values under others.
void HeadReader::settle_policy(JsonValue key, IncomingSection& section) const {
  const KnownType& target = section.target;
  if (target.builtin != nullptr) {
    const Policy given = std::exchange(section.policy, builtin_policy(*target.builtin->key));
    if (!target.builtin->is_relation) section.policy.on_delete = given.on_delete;
  }
  if (target.column == nullptr || target.column->policy() == section.policy) return;
  const bool in_use = intake_->arrival == Arrival::merge && !target.column->indices().empty();
  if (in_use || target.column->options_chosen) {
    intake_->reading.warn(key, in_quotes(section.name) +
                                   " keeps the options that it has in the "
                                   "ledger; the file has others");
    section.policy = target.column->policy();
  }
}

}  // namespace tarn::detail::io
