#include "contents.hpp"

#include <algorithm>

#include <tarn/state/entity_table.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail::io {
namespace {

using IndexSpan = std::span<const std::uint32_t>;

/// Runs `test` on each number below `count` with no early exit, in blocks of a fixed size: that is
/// what lets a compiler vectorise it at -O2.
template <class Test>
bool holds_below(std::size_t count, const Test& test) noexcept {
  constexpr std::size_t block = 64;
  unsigned failed = 0;
  std::size_t at = 0;
  for (; at + block <= count; at += block) {
    for (std::size_t step = 0; step < block; ++step) failed |= test(at + step) ? 0U : 1U;
  }
  for (; at < count; ++at) failed |= test(at) ? 0U : 1U;
  return failed == 0;
}

bool ascends(IndexSpan numbers) noexcept {
  const auto rises = [numbers](std::size_t at) { return numbers[at] < numbers[at + 1]; };
  return numbers.empty() || holds_below(numbers.size() - 1, rises);
}

bool all_below(IndexSpan numbers, std::size_t limit) noexcept {
  const auto end = static_cast<std::uint32_t>(limit);
  return holds_below(numbers.size(), [=](std::size_t at) { return numbers[at] < end; });
}

/// The first number that comes twice, or null. All are below `limit`.
const std::uint32_t* find_repeat(IndexSpan numbers, std::size_t limit) {
  std::vector<bool> seen(limit);
  for (const std::uint32_t& number : numbers) {
    if (seen[number]) return &number;
    seen[number] = true;
  }
  return nullptr;
}

void check_link_order(IndexSpan order, std::size_t links, Where where) {
  if (order.empty()) return;
  if (order.size() != links || !all_below(order, links) || find_repeat(order, links) != nullptr) {
    raise_bad_file(where(), "an order of links must name each link once");
  }
}

/// Takes away links from entities that nothing points to, until none or only cycles are left.
bool has_cycle(IndexSpan sources, IndexSpan targets) {
  constexpr std::uint32_t none = 0xFFFF'FFFF;
  const SparseIntSet nodes(sources);
  std::vector<std::uint32_t> first_link(nodes.size(), none);
  std::vector<std::uint32_t> next_link(sources.size());
  std::vector<std::uint32_t> incoming(nodes.size());
  for (std::uint32_t link = 0; link < sources.size(); ++link) {
    if (!nodes.contains(targets[link])) continue;
    next_link[link] = std::exchange(first_link[nodes.row_of(sources[link])], link);
    ++incoming[nodes.row_of(targets[link])];
  }
  std::vector<std::size_t> freed;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (incoming[node] == 0) freed.push_back(node);
  }
  for (std::size_t at = 0; at < freed.size(); ++at) {
    for (std::uint32_t link = first_link[freed[at]]; link != none; link = next_link[link]) {
      const std::size_t node = nodes.row_of(targets[link]);
      if (--incoming[node] == 0) freed.push_back(node);
    }
  }
  return freed.size() != nodes.size();
}

}  // namespace

void claim_index(Reading& reading, Where where, std::size_t count, std::size_t slots) {
  // A pointer for each page of ids, and the page itself once it has a hundred or so.
  const std::size_t pages = (slots / set_page) + 1;
  reading.claim(where, count != 0 ? pages : 0, sizeof(void*));
  reading.claim(where, std::min(count, pages * 100), sizeof(std::uint32_t) * set_page / 100);
}

ContentsCheck::ContentsCheck(Reading& reading, const Population& population, Where where)
    : reading_(&reading), population_(&population) {
  const std::span<const std::int32_t> slots = population.slots;
  const std::size_t most = std::min<std::size_t>(reading.limits().entities, Entity::null_index);
  if (slots.size() > most) raise_limit(where(), "the number of entities", "entities", most);

  const auto can_be_issued = [](std::int32_t generation) {
    return static_cast<std::uint32_t>(generation) < EntityTable::generation_limit;
  };
  all_occupied_ =
      holds_below(slots.size(), [=](std::size_t at) { return can_be_issued(slots[at]); });
  if (!can_be_issued(population.first_generation) ||
      (!all_occupied_ && std::ranges::count(slots, EntityTable::generation_limit) != 0)) {
    raise_bad_file(where(), "a generation must be below 2^31 - 1");
  }
  for (const Entity entity : population.doomed) {
    if (entity.index() < slots.size()) continue;
    raise_bad_file(where(),
                   "entity " + to_string(entity) + " waits to be destroyed, but has no slot");
  }
}

void ContentsCheck::check(Section& section, std::size_t value_bytes, Where where) {
  if (section.role == TypeRole::relation) return check_links(section, where);
  check_holders(section.rows, where);
  check_hidden(section, where);
  if (section.pooled) check_pools(section, value_bytes, where);
}

void ContentsCheck::check_alive(const Indices& indices, Where where) {
  const std::size_t slots = population_->slots.size();
  claim_index(*reading_, where, indices.size(), slots);
  const IndexSpan highest =
      indices.known_to_rise && !indices.empty() ? indices.last(1) : indices.subspan(0);
  if (all_occupied_ && all_below(highest, slots)) return;
  for (const std::uint32_t index : indices) {
    if (population_->occupied(index)) continue;
    raise_bad_file(where(), "there is no entity with the index " + std::to_string(index));
  }
}

void ContentsCheck::check_holders(const Indices& indices, Where where) {
  check_alive(indices, where);
  if (indices.known_to_rise || ascends(indices)) return;
  if (const std::uint32_t* index = find_repeat(indices, population_->slots.size())) {
    raise_bad_file(where(), "entity " + to_string(population_->at(*index)) + " is listed twice");
  }
}

void ContentsCheck::check_hidden(const Section& section, Where where) {
  if (section.disabled.empty() && section.timed.empty()) return;
  check_holders(section.disabled, where);
  check_holders(section.timed, where);
  const SparseIntSet disabled(section.disabled);
  const auto is_disabled = [&](std::uint32_t index) { return disabled.contains(index); };
  if (std::ranges::count_if(section.rows, is_disabled) != std::ssize(disabled)) {
    raise_bad_file(where(), "it is disabled for an entity that does not have it");
  }
  if (section.seconds.size() != section.timed.size() ||
      !std::ranges::all_of(section.timed, is_disabled)) {
    raise_bad_file(where(), "only a disabled component can have a timer");
  }
  if (!std::ranges::all_of(section.seconds, [](double seconds) { return seconds >= 0; })) {
    raise_bad_file(where(), "a timer must have 0 seconds left, or more");
  }
}

void ContentsCheck::check_pools(Section& section, std::size_t value_bytes, Where where) {
  PoolLayout& layout = section.layout;
  std::uint64_t extent = 0;
  for (const auto& pool : layout.pools) extent = std::max(extent, std::uint64_t{pool.index} + 1);
  for (const std::uint64_t index : layout.vacant) extent = std::max(extent, index + 1);
  if (extent > no_pool) raise_bad_file(where(), "a pool's index must be below 2^32 - 1");
  reading_->claim(where, extent, 32 + value_bytes);

  enum class Use : std::uint8_t { unlisted, vacant, pool };
  std::vector<Use> uses(static_cast<std::size_t>(extent), Use::unlisted);
  const auto list = [&](std::uint32_t index, Use use) {
    if (std::exchange(uses[index], use) == Use::unlisted) return;
    raise_bad_file(where(), "pool " + std::to_string(index) + " is listed twice");
  };
  for (const auto& pool : layout.pools) list(pool.index, Use::pool);
  for (const std::uint32_t index : layout.vacant) list(index, Use::vacant);
  for (std::uint32_t index = 0; index < extent; ++index) {
    if (uses[index] == Use::unlisted) layout.vacant.push_back(index);
  }
  for (const std::uint32_t index : section.pool_of) {
    if (index < extent && uses[index] == Use::pool) continue;
    raise_bad_file(where(), "there is no pool " + std::to_string(index));
  }
}

void ContentsCheck::check_links(const Section& section, Where where) {
  const std::size_t links = section.rows.size();
  if (section.targets.size() != links) raise_bad_file(where(), "each link needs both its ends");
  check_alive(section.targets, where);
  check_link_order(section.source_order, links, where);
  check_link_order(section.target_order, links, where);
  if (section.policy.exclusive) {
    const auto where_and_why = [&] { return where() + ": as the source of an exclusive link"; };
    check_holders(section.rows, where_and_why);
  } else {
    check_alive(section.rows, where);
    std::vector<std::uint64_t> pairs(links);
    for (std::size_t link = 0; link < links; ++link) {
      pairs[link] = (std::uint64_t{section.rows[link]} << 32U) | section.targets[link];
    }
    if (!std::ranges::is_sorted(pairs)) std::ranges::sort(pairs);
    if (const auto twin = std::ranges::adjacent_find(pairs); twin != pairs.end()) {
      const Entity from = population_->at(static_cast<std::uint32_t>(*twin >> 32U));
      raise_bad_file(where(), "a link from entity " + to_string(from) + " is listed twice");
    }
  }
  if (section.policy.acyclic && has_cycle(section.rows, section.targets)) {
    raise(ErrorCode::cycle, {where(), ": the links form a cycle, which this relation forbids"});
  }
}

}  // namespace tarn::detail::io
