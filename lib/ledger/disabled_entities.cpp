#include <vector>

#include <tarn/ledger/ledger.hpp>

#include "prefabs.hpp"

namespace tarn {
namespace {

/// From now on its state is its own, whatever becomes of a tree that it was disabled with.
void forget_tree(detail::World& world, Entity entity) {
  detail::RelationColumn* links = detail::find_relation<DisabledWith>(world);
  if (links != nullptr) detail::unlink_all(world, *links, entity);
}

}  // namespace

void Ledger::disable_entity(Entity entity) {
  check_alive<Disabled>(entity);
  forget_tree(*world_, entity);
  add<Disabled>(entity);
}

void Ledger::enable_entity(Entity entity) {
  world_->entities.check_alive(entity);
  forget_tree(*world_, entity);
  remove<Disabled>(entity);
}

bool Ledger::entity_enabled(Entity entity) const noexcept {
  return alive(entity) && !detail::has_tag<Disabled>(*world_, entity, detail::View::final);
}

void Ledger::disable_tree(Entity root) {
  defer([&] {
    disable(root);
    const RelationRef<DisabledWith> links = relation<DisabledWith>();
    const detail::RelationColumn* column = detail::find_relation<DisabledWith>(*world_);
    SparseIntSet above{root.index()};
    for (const Entity member : detail::descendants(*world_, root, detail::When::later, false)) {
      const Entity with =
          detail::first_linked(*world_, column, detail::End::source, member, detail::View::final);
      // One that went with a larger tree now stays disabled until this one is enabled.
      if (enabled(member) || (with && !above.contains(with.index()))) {
        disable(member);
        links.add(member, root);
      }
      above.insert(member.index());
    }
  });
}

void Ledger::enable_tree(Entity root) {
  defer([&] {
    enable(root);
    std::vector<Entity> members;
    detail::for_each_linked(*world_, detail::find_relation<DisabledWith>(*world_),
                            detail::End::target, root, detail::View::final,
                            [&](Entity member) { return members.push_back(member), Flow::next; });
    for (const Entity member : members) enable(member);
  });
}

}  // namespace tarn
