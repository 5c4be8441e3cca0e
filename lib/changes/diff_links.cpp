// A relation in two states.
//
// The order of an entity's links is part of the state. Of the links that both states have, as many
// as can keep their order are left alone; the others, like new ones, are listed with their place.
#include <algorithm>
#include <array>

#include "comparison.hpp"

namespace tarn::detail::changes {
namespace {

constexpr std::array both_ends{End::source, End::target};

/// The links of one state.
struct LinkCensus {
  LinkCensus(const TypeView& type, const EntityTable& handles, const Focus& focus)
      : links(type.holders.links), entities(&handles), places(links->size()) {
    for (const End end : both_ends) {
      for (const std::uint32_t owner : owners(end)) {
        std::uint32_t later = 0;
        auto [link, left] = links->chain(end, owner);
        for (; left != 0; --left) {
          link = links->previous(end, link);
          if (focus.has_all_entities() || (focus.takes(source(link)) && focus.takes(target(link))))
            places[link].later[static_cast<std::size_t>(end)] = later++;
        }
      }
    }
  }

  [[nodiscard]] const SparseIntSet& owners(End end) const noexcept {
    return end == End::source ? links->sources() : links->targets();
  }
  [[nodiscard]] Entity source(std::uint32_t link) const noexcept {
    return entities->at(links->source(link));
  }
  [[nodiscard]] Entity target(std::uint32_t link) const noexcept {
    return entities->at(links->target(link));
  }
  [[nodiscard]] bool is_in_focus(std::uint32_t link) const noexcept {
    return places[link].later[0] != LinkPlace::unmoved;
  }

  const LinkTable* links;
  const EntityTable* entities;
  std::vector<LinkPlace> places;
};

/// Marks all but a longest subsequence of `links` in which `later` falls.
void mark_out_of_order(std::span<const std::uint32_t> links, const auto& later,
                       std::vector<bool>& moved) {
  if (std::ranges::is_sorted(links, std::greater{}, later)) return;
  std::vector<std::uint32_t> last_of_length;  // places in `links`
  std::vector<std::uint32_t> previous(links.size());
  for (std::uint32_t at = 0; at < links.size(); ++at) {
    const auto longer =
        std::ranges::lower_bound(last_of_length, later(links[at]), std::greater{},
                                 [&](std::uint32_t one) { return later(links[one]); });
    previous[at] = longer != last_of_length.begin() ? *std::prev(longer) : no_link;
    longer != last_of_length.end() ? void(*longer = at) : last_of_length.push_back(at);
  }
  std::uint32_t staying = last_of_length.back();
  for (std::size_t at = links.size(); at-- != 0;) {
    at == staying ? void(staying = previous[at]) : void(moved[links[at]] = true);
  }
}

/// By link of `after`, given its twin in `before`.
std::vector<bool> find_moved(const LinkCensus& before, const LinkCensus& after,
                             std::span<const std::uint32_t> twins) {
  std::vector<bool> moved(twins.size());
  std::vector<std::uint32_t> common;
  for (const End end : both_ends) {
    const auto later = [&](std::uint32_t link) {
      return before.places[twins[link]].later[static_cast<std::size_t>(end)];
    };
    for (const std::uint32_t owner : after.owners(end)) {
      common.clear();
      after.links->for_each(end, owner, [&](std::uint32_t link) {
        if (twins[link] != no_link && !moved[link]) common.push_back(link);
      });
      mark_out_of_order(common, later, moved);
    }
  }
  return moved;
}

}  // namespace

void compare_links(const Comparison& states) {
  const Population& population = states.population;
  TypeChanges& changes = states.changes;
  const LinkCensus before(states.before, *population.before, *population.focus);
  const LinkCensus after(states.after, *population.after, *population.focus);

  std::vector<std::uint32_t> twins(after.places.size(), no_link);
  std::vector<bool> stays(before.places.size());
  for (std::uint32_t link = 0; link < twins.size(); ++link) {
    const std::uint32_t from = after.links->source(link);
    const std::uint32_t to = after.links->target(link);
    if (!after.is_in_focus(link) || population.reused.contains(from) ||
        population.reused.contains(to)) {
      continue;
    }
    twins[link] = before.links->find(from, to);
    if (twins[link] != no_link) stays[twins[link]] = true;
  }
  const std::vector<bool> moved = find_moved(before, after, twins);

  const auto list = [](Group& group, const LinkCensus& state, std::uint32_t link) {
    group.entities.push_back(state.source(link));
    group.targets.push_back(state.target(link));
  };
  std::vector<Run> removed;
  std::vector<Run> changed;
  std::vector<Run> added;
  for (std::uint32_t link = 0; link < stays.size(); ++link) {
    if (stays[link] || !before.is_in_focus(link)) continue;
    list(changes.removed, before, link);
    changes.removed.before.places.push_back(before.places[link]);
    extend(removed, {link, link, 1});
  }
  for (std::uint32_t link = 0; link < twins.size(); ++link) {
    const std::uint32_t twin = twins[link];
    if (twin == no_link && after.is_in_focus(link)) {
      list(changes.added, after, link);
      changes.added.after.places.push_back(after.places[link]);
      extend(added, {link, link, 1});
    } else if (twin != no_link && (moved[link] || !states.is_unchanged(states.before.value(twin),
                                                                       states.after.value(link)))) {
      list(changes.changed, after, link);
      changes.changed.before.places.push_back(moved[link] ? before.places[twin] : LinkPlace{});
      changes.changed.after.places.push_back(moved[link] ? after.places[link] : LinkPlace{});
      extend(changed, {twin, link, 1});
    }
  }
  changes.removed.before.values = values_of(removed, &Run::before, states.before, changes.type);
  changes.changed.before.values = values_of(changed, &Run::before, states.before, changes.type);
  changes.changed.after.values = values_of(changed, &Run::after, states.after, changes.type);
  changes.added.after.values = values_of(added, &Run::after, states.after, changes.type);
}

}  // namespace tarn::detail::changes
