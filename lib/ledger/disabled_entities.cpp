#include <vector>

#include <tarn/ledger/ledger.hpp>

#include "prefabs.hpp"

namespace tarn {

// After either of these two, its state is its own, whatever becomes of a tree that it is in.

void Ledger::disable_entity(Entity entity) {
  add<Disabled>(entity);
  remove<DisabledWithTree>(entity);
}

void Ledger::enable_entity(Entity entity) {
  world_->entities.check_alive(entity);
  remove<Disabled, DisabledWithTree, DisabledTreeRoot>(entity);
}

bool Ledger::entity_enabled(Entity entity) const noexcept {
  return alive(entity) && !detail::has_tag<Disabled>(*world_, entity, detail::View::final);
}

void Ledger::disable_tree(Entity root) {
  defer([&] {
    disable(root);
    add<DisabledTreeRoot>(root);
    for (const Entity member : detail::descendants(*world_, root, detail::When::later, false)) {
      if (!enabled(member)) continue;
      add<Disabled, DisabledWithTree>(member);
      remove<DisabledTreeRoot>(member);  // stale, if it was enabled by taking the tag away
    }
  });
}

void Ledger::enable_tree(Entity root) {
  constexpr auto view = detail::View::final;
  defer([&] {
    enable(root);
    for (std::vector open{root}; !open.empty();) {
      const Entity parent = open.back();
      open.pop_back();
      if (detail::has_tag<DisabledWithTree>(*world_, parent, view)) enable(parent);
      detail::for_each_linked(*world_, detail::find_relation<ChildOf>(*world_), detail::End::target,
                              parent, view, [&](Entity child) {
                                if (!detail::has_tag<DisabledTreeRoot>(*world_, child, view))
                                  open.push_back(child);
                                return Flow::next;
                              });
    }
  });
}

}  // namespace tarn
