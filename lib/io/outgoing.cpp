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

/// Nothing, if it is saved.
std::string_view why_left_out(std::string_view name, const Type* type) {
  if (type == nullptr) return "it is not described; see tarn::reflect";
  return is_utf8(name) ? why_unsavable(*type) : "its name is not UTF-8";
}

}  // namespace

const void* OutgoingSection::value(std::size_t at) const {
  if (first_value != nullptr) return offset_by(first_value, at * type->size());
  if (const RelationColumn* relation = column->as_relation()) {
    return relation->value_at(static_cast<std::uint32_t>(at));
  }
  if (!pooled) return column->as_component()->value_at(at);
  return column->as_component()->pool_editor().value(layout.pools[at].index);
}

Outgoing::Outgoing(const World& world) {
  population.slots = world.entities.words();
  population.first_generation = world.entities.first_generation();
  population.reset = world.requests.reset;
  std::vector<Entity> doomed;
  std::ranges::copy_if(world.requests.doomed(), std::back_inserter(doomed),
                       [&](Entity entity) { return entity.index() < world.entities.extent(); });
  population.doomed = std::move(doomed);

  const auto add = [this](TypeRole role, std::string_view name, const Type* type, bool has_values) {
    const std::string_view why = why_left_out(name, type);
    if (why.empty()) {
      OutgoingSection& section = sections.emplace_back();
      section.role = role;
      section.name = name;
      section.type = type;
    } else if (has_values) {
      warnings.push_back("the " + std::string(to_string(role)) + " " + std::string(name) +
                         " is left out: " + std::string(why));
    }
    return why.empty();
  };

  for (const auto& column : world.types.all()) {
    const KnownType known = known_type_of(*column);
    const bool empty = holds_nothing(*column);
    if (empty && (known.builtin != nullptr || column->open_to_options)) continue;
    const RelationColumn* relation = column->as_relation();
    if (!add(known.role, known.name, known.type, !empty)) continue;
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
  for (const auto& slot : ResourceAccess::slots(world.resources)) {
    if (slot->transient || slot->value() == nullptr) continue;
    const Declaration* declared = world.types.declaration(*slot->key);
    const bool saved = declared != nullptr
                           ? add(TypeRole::resource, declared->name, &type_in(*declared), true)
                           : add(TypeRole::resource, slot->key->name, nullptr, true);
    if (saved) sections.back().first_value = slot->value();
  }
  std::ranges::sort(sections, [](const Section& a, const Section& b) {
    return std::tie(a.role, a.name) < std::tie(b.role, b.name);
  });
}

}  // namespace tarn::detail::io
