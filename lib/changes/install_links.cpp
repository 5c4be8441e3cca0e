#include <algorithm>
#include <ranges>
#include <tuple>

#include "installation.hpp"

namespace tarn::detail::changes {
namespace {

struct Placed {
  std::uint32_t owner;
  std::uint32_t later;
  std::uint32_t link;
};

/// Works out the end of one owner's list, from the last link backwards, as far as `placed` reach.
void order_links(const Fitting& fitting, RelationColumn& relation, End end,
                 std::span<const Placed> placed, const SparseIntSet& moving) {
  const LinkTable& links = relation.links();
  auto [other, left] = links.chain(end, placed.front().owner);
  std::vector<std::uint32_t> tail;
  std::uint32_t counted = 0;
  for (const Placed& next : placed) {
    for (; counted < next.later && left != 0; --left) {
      other = links.previous(end, other);
      if (moving.contains(other)) continue;
      tail.push_back(other);
      counted += has_place(fitting, links, other) ? 1 : 0;
    }
    tail.push_back(next.link);
    ++counted;
  }
  for (const std::uint32_t link : tail | std::views::reverse) relation.move_last(end, link);
}

void order_end(const Fitting& fitting, const TypeChanges& changes, RelationColumn& relation,
               const Direction& direction, End end) {
  std::vector<Placed> placed;
  SparseIntSet moving;
  for (const Group* group : {&changes.changed, &(changes.*direction.coming)}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      const std::uint32_t later =
          (group->*direction.side).places[at].later[static_cast<std::size_t>(end)];
      if (later == LinkPlace::unmoved) continue;
      const std::uint32_t from = group->entities[at].index();
      const std::uint32_t to = group->targets[at].index();
      placed.push_back({end == End::source ? from : to, later, relation.links().find(from, to)});
      moving.insert(placed.back().link);
    }
  }
  std::ranges::sort(placed, {},
                    [](const Placed& one) { return std::tuple(one.owner, one.later, one.link); });
  for (auto first = placed.begin(); first != placed.end();) {
    const auto last = std::find_if(first, placed.end(),
                                   [&](const Placed& one) { return one.owner != first->owner; });
    order_links(fitting, relation, end, {first, last}, moving);
    first = last;
  }
}

}  // namespace

void install_links(const Fitting& fitting, const TypeChanges& changes, RelationColumn& relation,
                   const Direction& direction) {
  const auto find = [&relation](const Group& group, std::size_t at) {
    return relation.links().find(group.entities[at].index(), group.targets[at].index());
  };
  const Group& going = changes.*direction.going;
  for (std::size_t at = 0; at < going.size(); ++at) {
    if (const std::uint32_t link = find(going, at); link != no_link) relation.erase_link(link);
  }
  for (const Group* group : {&changes.changed, &(changes.*direction.coming)}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      hand_over(*changes.type, (*(group->*direction.side).values)[at], direction, [&](void* value) {
        const std::uint32_t link = find(*group, at);
        if (link == no_link) {
          relation.append(group->entities[at].index(), group->targets[at].index(), value);
        } else if (changes.type->size != 0) {
          ValueBox::Room room;  // a swap would write to the patch
          const ValueOps& ops = relation.ops();
          ops.swap(ops, relation.value_at(link),
                   ValueBox::moved_from(ops, value, room.of(ops)).get());
        }
      });
    }
  }
  order_end(fitting, changes, relation, direction, End::target);
  if (!relation.policy().exclusive) order_end(fitting, changes, relation, direction, End::source);
}

}  // namespace tarn::detail::changes
