#include "outgoing.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>
#include <tarn/state/relation_column.hpp>

#include "bytes.hpp"
#include "catalog.hpp"

namespace tarn::detail::io {
namespace {

Indices rows_of(const SparseIntSet& set) {
  if (set.empty()) return {};
  const IdSpan all = set.stretch(0);
  if (all.bias == 0 && all.size == set.size()) return std::span(all.words, all.size);
  std::vector<std::uint32_t> ids(set.size());
  static_cast<void>(set.read(0, ids.size(), ids.data()));
  return ids;
}

void describe_component(OutgoingSection& section, const ComponentColumn& column) {
  section.rows = rows_of(column.indices());
  section.disabled = rows_of(column.hidden().rows());
  section.timed = rows_of(column.hidden().timed());
  std::vector<double> seconds;
  for (const std::uint32_t index : section.timed) {
    seconds.push_back(*column.hidden().seconds_left(index));
  }
  section.seconds = std::move(seconds);

  const PoolTable* pools = column.pools();
  if (pools == nullptr) {
    section.first_value = column.value_array();
    return;
  }
  section.pooled = true;
  section.interns_on_write = column.pool_editor().ops().interns_on_write;
  section.layout = pools->layout();
  std::vector<std::uint32_t> pool_of(section.rows.size());
  const NarrowArray::View narrow = pools->pool_of().view();
  for (std::size_t row = 0; row < pool_of.size(); ++row) pool_of[row] = narrow[row];
  section.pool_of = std::move(pool_of);
}

/// Every link, owner by owner, each owner's in their order.
std::vector<std::uint32_t> order_of_links(const LinkTable& links, End end) {
  std::vector<std::uint32_t> order;
  order.reserve(links.size());
  for (const std::uint32_t owner : end == End::source ? links.sources() : links.targets()) {
    links.for_each(end, owner, [&order](std::uint32_t link) { order.push_back(link); });
  }
  return order;
}

/// Nothing, if making the links in the order of their rows gives this order.
Indices unless_implied(std::vector<std::uint32_t> order, std::span<const std::uint32_t> owners) {
  std::uint32_t first_of_owner = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const bool same_owner = at != 0 && owners[order[at]] == owners[order[at - 1]];
    if (order[at] < (same_owner ? order[at - 1] : first_of_owner)) return order;
    if (!same_owner) first_of_owner = order[at];
  }
  return {};
}

void describe_relation(OutgoingSection& section, const LinkTable& links, bool exclusive) {
  std::vector<std::uint32_t> sources(links.size());
  std::vector<std::uint32_t> targets(links.size());
  for (std::uint32_t link = 0; link < links.size(); ++link) {
    sources[link] = links.source(link);
    targets[link] = links.target(link);
  }
  if (!exclusive)
    section.source_order = unless_implied(order_of_links(links, End::source), sources);
  section.target_order = unless_implied(order_of_links(links, End::target), targets);
  section.rows = std::move(sources);
  section.targets = std::move(targets);
}

bool holds_nothing(const Column& column) noexcept {
  const ComponentColumn* component = column.as_component();
  if (component != nullptr && component->pools() != nullptr)
    return component->pools()->count() == 0;
  return column.indices().empty();
}

/// Nothing, if it can be saved whole.
std::string why_refused(const KnownType& known) {
  if (known.type == nullptr) {
    const std::string& type = known.name;
    return "it is not reflected; describe it with `BOOST_DESCRIBE_STRUCT(" + type +
           ", (), (members...))` and call `tarn::reflect<" + type + ">(ledger, \"Name\")`";
  }
  return is_utf8(known.name) ? why_not_whole(*known.type) : "its name is not UTF-8";
}

[[noreturn]] void refuse_type(const KnownType& known, const std::string& why, bool is_native) {
  raise(ErrorCode::registration,
        {"cannot save the ", to_string(known.role), " ", known.name, ": ", why,
         ". To leave it out of saves, ",
         is_native ? "give it `static constexpr bool tarn_transient = true;`"
                   : "register it with `.transient = true`"});
}

void measure(OutgoingSection& section, const Shape& shape, const Limits& limits) {
  section.shape = &shape;
  const std::size_t count = is_blank(*section.type) ? 0 : section.value_count();
  if (shape.flat) section.extent.bytes = count * shape.least_bytes;
  section.extent.depth = count != 0 ? shape.height : 0;
  bool fits = section.extent.depth <= limits.depth;
  for (std::size_t at = 0; !shape.flat && fits && at < count; ++at) {
    fits = section.extent.add(shape, section.value(at), limits.depth);
  }
  if (fits) return;
  raise_limit("cannot save the " + std::string(to_string(section.role)) + " " + section.name,
              "nesting", "depth", limits.depth);
}

StageClocks savable(const StageClocks& clocks) {
  if (std::ranges::all_of(clocks.names(), is_utf8)) return clocks;
  raise(ErrorCode::invalid_argument, {"cannot save: the name of a fixed stage is not UTF-8"});
}

std::vector<std::string> resources_lacked(const World& world) {
  std::vector<std::string> names;
  for (const auto& declared : world.types.declarations()) {
    if (declared->set_resource == nullptr || declared->transient || !is_utf8(declared->name))
      continue;
    ResourceSlot* slot = ResourceAccess::find(world.resources, *declared->key);
    if (slot == nullptr || slot->value() == nullptr) names.push_back(declared->name);
  }
  for (const std::string& name : world.unknown_absent_resources) {
    if (world.types.declaration(name) == nullptr) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

void refuse_types_reflected_too_late(const World& world) {
  if (world.skipped_types.empty()) return;
  for (const KnownType& known : program_types(world)) {
    const auto names_it = [&known](const std::string& name) { return answers_to(known, name); };
    if (std::ranges::none_of(world.skipped_types, names_it)) continue;
    const Declaration* declared = world.types.declaration(known.name);
    if (declared != nullptr && declared->transient) continue;
    if (known.column != nullptr && known.column->transient) continue;
    raise(ErrorCode::registration,
          {"cannot save: the last load left out its values of ", known.name,
           ", which was reflected only after it. Reflect each type before the load"});
  }
}

const void* OutgoingSection::value(std::size_t at) const {
  if (first_value != nullptr) return offset_by(first_value, at * type->size());
  if (const RelationColumn* relation = column->as_relation()) {
    return relation->value_at(static_cast<std::uint32_t>(at));
  }
  if (!pooled) return column->as_component()->value_at(at);
  return column->as_component()->pool_editor().value(layout.pools[at].index);
}

bool Outgoing::add(const KnownType& known, bool has_values, bool is_native) {
  const std::string why = why_refused(known);
  if (!why.empty() && has_values) refuse_type(known, why, is_native);
  if (!why.empty()) return false;
  OutgoingSection& section = sections.emplace_back();
  section.role = known.role;
  section.name = known.name;
  section.type = known.type;
  return true;
}

Outgoing::Outgoing(const World& world, const Limits& limits)
    : absent_resources(resources_lacked(world)) {
  population.slots = world.entities.words();
  population.first_generation = world.entities.first_generation();
  population.reset = world.requests.reset;
  population.clocks = savable(world.clocks);
  population.floors = world.entities.floors();
  std::vector<Entity> doomed;
  std::ranges::copy_if(world.requests.doomed(), std::back_inserter(doomed),
                       [&](Entity entity) { return entity.index() < world.entities.extent(); });
  population.doomed = std::move(doomed);

  for (const auto& column : world.types.all()) {
    const KnownType known = known_type_of(*column);
    const bool empty = holds_nothing(*column);
    if (column->transient) continue;
    if (empty && (known.builtin != nullptr || column->open_to_options)) continue;
    const RelationColumn* relation = column->as_relation();
    if (!add(known, !empty, column->recipe.key != nullptr)) continue;
    OutgoingSection& section = sections.back();
    section.column = column.get();
    section.policy = column->policy();
    section.order = order_state(world, *column);
    if (world.aligner || section.order != OrderState{}) {
      population.alignment_wait = alignment_wait(world);
    }
    if (relation != nullptr) {
      describe_relation(section, relation->links(), section.policy.exclusive);
    } else {
      describe_component(section, *column->as_component());
    }
  }
  for (const auto& slot : ResourceAccess::slots_of(world.resources)) {
    if (slot->transient || slot->value() == nullptr) continue;
    const Declaration* declared = world.types.declaration(*slot->key);
    add({declared != nullptr ? declared->name : std::string(slot->key->name), TypeRole::resource,
         declared != nullptr ? &type_in(*declared) : nullptr},
        true, declared == nullptr || declared->is_native());
    sections.back().first_value = slot->value();
  }
  for (OutgoingSection& section : sections) measure(section, shapes.of(*section.type), limits);
  std::ranges::sort(sections, [](const Section& a, const Section& b) {
    return std::tie(a.role, a.name) < std::tie(b.role, b.name);
  });
}

}  // namespace tarn::detail::io
