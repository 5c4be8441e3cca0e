#include <algorithm>

#include <tarn/io/json_names.hpp>

#include "incoming.hpp"
#include "json_scalars.hpp"
#include "value_reader.hpp"

namespace tarn::detail::io {
namespace {

/// These take a member that is missing for an empty one.
template <class Fn>
void for_each_item(JsonValue object, std::string_view name, const Fn& fn) {
  if (const auto list = find_member(object, name)) {
    for (const JsonValue item : list->items()) fn(item);
  }
}
template <class Fn>
void for_each_member(JsonValue object, std::string_view name, const Fn& fn) {
  if (const auto members = find_member(object, name)) {
    for (const auto [key, value] : members->members()) fn(key, value);
  }
}

std::vector<std::uint32_t> numbers_in(JsonValue object, std::string_view name) {
  std::vector<std::uint32_t> numbers;
  for_each_item(object, name,
                [&](JsonValue item) { numbers.push_back(read_integer<std::uint32_t>(item)); });
  return numbers;
}

PoolState read_pool_state(JsonValue pool) {
  const auto state = find_member(pool, "state");
  if (!state || same_but_for_case(state->text(), "loose")) return PoolState::loose;
  if (same_but_for_case(state->text(), "interned")) return PoolState::interned;
  if (same_but_for_case(state->text(), "pinned")) return PoolState::pinned;
  state->fail_as_not(R"("loose", "interned" or "pinned")");
}

class JsonSaveReader {
 public:
  JsonSaveReader(Reading& reading, Population& population) noexcept
      : reading_(&reading), population_(&population) {}

  void read_population(JsonValue root) {
    std::vector<std::int32_t> slots;
    std::vector<bool> listed;
    const auto list = [&](JsonValue item, bool vacant) {
      const Entity entity = read_entity(item);
      if (!entity) item.fail_as_not(R"(an entity, such as "7v0")");
      if (entity.index() >= slots.size()) add_slots(item, slots, std::size_t{entity.index()} + 1);
      if (listed.size() < slots.size()) listed.resize(slots.capacity());
      if (listed[entity.index()]) item.fail("the index of this entity is listed twice");
      if (entity.generation() > EntityTable::generation_limit - (vacant ? 0U : 1U)) {
        item.fail("a generation must be below 2^31 - 1");
      }
      const auto generation = static_cast<std::int32_t>(entity.generation());
      slots[entity.index()] = vacant ? ~generation : generation;
      listed[entity.index()] = true;
    };
    for (const JsonValue item : get_member(root, "entities").items()) list(item, false);
    for_each_item(root, "vacant", [&](JsonValue item) { list(item, true); });
    population_->slots = std::move(slots);

    std::vector<Entity> doomed;
    for_each_item(root, "destroy_later",
                  [&](JsonValue item) { doomed.push_back(read_entity(item)); });
    population_->doomed = std::move(doomed);
  }

  bool read_rows(JsonValue json, Section& section) const {
    if (section.role == TypeRole::component) read_component(json, section);
    if (section.role == TypeRole::relation) read_links(json, section);
    return section.value_count() != 0;
  }

  void read_values(JsonValue json, IncomingSection& section) {
    const Type& type = *section.target.type;
    reading_->claim(json, section.value_count(), type.size());
    section.values = StagedValues(type, section.value_count());
    const bool differs = section.type != nullptr && !same_shape(*section.type, type);
    Conversion* conversion = differs ? &conversions_.of(*section.type, &type) : nullptr;
    ValueReader reader(*reading_);
    reader.lacks_defaults = section.is_new;
    const auto read = [&](std::optional<JsonValue> given) {
      void* value = section.values.append();
      if (given) return reader.read(*given, type, value, conversion);
      reader.check_given(json, type, 0, is_blank(type) ? 0 : 1);
    };
    if (section.role == TypeRole::resource) return read(get_member(json, "value"));
    if (section.role == TypeRole::component && !section.pooled) {
      return for_each_member(json, "rows", [&](JsonValue, JsonValue value) { read(value); });
    }
    for_each_item(json, section.pooled ? "pools" : "links",
                  [&](JsonValue item) { read(find_member(item, "value")); });
  }

 private:
  /// An index that the file skips is vacant.
  void add_slots(JsonValue item, std::vector<std::int32_t>& slots, std::size_t size) const {
    const std::size_t most = reading_->limits().entities;
    if (size > most) raise_limit(item(), "the index of this entity", "entities", most);
    reading_->claim(item, size - slots.size(), 16);
    slots.resize(size, ~population_->first_generation);
  }

  [[nodiscard]] std::uint32_t index_of(JsonValue json) const {
    const Entity entity = read_entity(json);
    if (!population_->alive(entity))
      json.fail(to_string(entity) + R"( is not among the "entities")");
    return entity.index();
  }

  void read_component(JsonValue json, Section& section) const {
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> pool_of;
    for_each_member(json, "rows", [&](JsonValue key, JsonValue value) {
      rows.push_back(index_of(key));
      if (section.pooled) pool_of.push_back(read_integer<std::uint32_t>(value));
    });
    section.rows = std::move(rows);
    section.pool_of = std::move(pool_of);

    std::vector<std::uint32_t> disabled;
    std::vector<std::uint32_t> timed;
    std::vector<double> seconds;
    for_each_item(json, "disabled", [&](JsonValue item) { disabled.push_back(index_of(item)); });
    for_each_member(json, "timers", [&](JsonValue key, JsonValue value) {
      timed.push_back(index_of(key));
      seconds.push_back(read_double(value));
    });
    section.disabled = std::move(disabled);
    section.timed = std::move(timed);
    section.seconds = std::move(seconds);

    for_each_item(json, "pools", [&](JsonValue pool) {
      if (!section.pooled) pool.fail(R"(pools need "storage": "pooled")");
      read_pool(pool, section.layout);
    });
    section.layout.vacant = numbers_in(json, "vacant_pools");
  }

  void read_pool(JsonValue pool, PoolLayout& layout) const {
    check_members(*reading_, pool, {"index", "serial", "state", "value"});
    const auto serial = find_member(pool, "serial");
    layout.pools.push_back({read_integer<std::uint32_t>(get_member(pool, "index")),
                            serial ? read_integer<std::uint32_t>(*serial) : ++layout.last_serial,
                            read_pool_state(pool)});
  }

  void read_links(JsonValue json, Section& section) const {
    std::vector<std::uint32_t> sources;
    std::vector<std::uint32_t> targets;
    for_each_item(json, "links", [&](JsonValue link) {
      check_members(*reading_, link, {"from", "to", "value"});
      sources.push_back(index_of(get_member(link, "from")));
      targets.push_back(index_of(get_member(link, "to")));
    });
    section.rows = std::move(sources);
    section.targets = std::move(targets);
    section.source_order = numbers_in(json, "source_order");
    section.target_order = numbers_in(json, "target_order");
  }

  Reading* reading_;
  Population* population_;
  Conversions conversions_;
};

}  // namespace

Incoming read_json(const Intake& intake, std::string_view bytes) {
  std::string converted;
  const JsonDocument document(decode_text(bytes, converted, intake.name), intake.name,
                              intake.reading.limits());
  Incoming file;
  HeadReader head(intake, document.root(), file);
  JsonSaveReader reader(intake.reading, file.population);
  reader.read_population(document.root());
  head.read_sections(
      [&](JsonValue json, IncomingSection& section) { return reader.read_rows(json, section); },
      [&](JsonValue json, IncomingSection& section) { reader.read_values(json, section); });
  return file;
}

}  // namespace tarn::detail::io
