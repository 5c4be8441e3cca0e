// Copies a prefab's whole tree, part by part for all the instances at once.
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/inheritance.hpp>
#include <tarn/ledger/links.hpp>

#include "creation.hpp"
#include "kept_writes.hpp"
#include "prefabs.hpp"

namespace tarn::detail {
namespace {

/// One entity of the template, and its copy in each instance.
struct Part {
  Entity original;
  Bequest bequest;
  std::vector<Entity> children{};  // owns `copies`, except in the root
  std::span<const Entity> copies{};
};

class Instantiation {
 public:
  /// Changes nothing, and throws if a value cannot be copied.
  Instantiation(World& world, Entity base, std::span<const Write> overrides)
      : world_(world), bases_(relation_for<InstanceOf>(world)) {
    add_part(base, overrides);
    if (const RelationColumn* children = find_relation<ChildOf>(world)) {
      walk_down(children->links(), base.index(), [&](std::uint32_t child, std::uint32_t) {
        part_of_.emplace(child, parts_.size());
        add_part(world.entities.at(child), {});
        return true;
      });
    }
  }

  void build(std::span<const Entity> roots) {
    make_prefab(world_, parts_.front().original);
    Undo undo([this] {
      for (const Part& part : parts_) retract(world_, part.children);
    });
    parts_.front().copies = roots;
    for (Part& part : std::span(parts_).subspan(1)) {
      part.copies = part.children = world_.entities.create_many(roots.size());
    }
    // Links first, so that the hooks of components can look at bases and parents.
    for (const Part& part : parts_) link_up(part);
    for (const Part& part : parts_) part.bequest.give(world_, part.copies);
    undo.dismiss();
  }

 private:
  void add_part(Entity original, std::span<const Write> overrides) {
    parts_.push_back({original, Bequest(world_, original, Entity{}, overrides)});
    for_each_link(original, [original](const RelationColumn& relation, std::uint32_t /*link*/) {
      check_copyable(relation, relation.ops(), original);
    });
  }

  /// The links that an instance gets: all but the one to a base, and the root's to its parent.
  template <class Fn>
  void for_each_link(Entity original, const Fn& fn) const {
    const Column* parents =
        original == parts_.front().original ? find_relation<ChildOf>(world_) : nullptr;
    world_.types.for_each_in(world_.entities.masks().of(original.index()), [&](Column& column) {
      RelationColumn* relation = column.as_relation();
      if (relation == nullptr || relation == &bases_ || relation == parents) return;
      relation->links().for_each(End::source, original.index(),
                                 [&](std::uint32_t link) { fn(*relation, link); });
    });
  }

  /// Null if the entity is outside the template.
  [[nodiscard]] const Part* part_for(std::uint32_t index) const {
    if (index == parts_.front().original.index()) return &parts_.front();
    const auto found = part_of_.find(index);
    return found != part_of_.end() ? &parts_[found->second] : nullptr;
  }

  void link_up(const Part& part) {
    for (const Entity copy : part.copies) link_now(world_, bases_, copy, part.original, nullptr);
    // Adding links moves no row, so this walk stays good.
    for_each_link(part.original, [&](RelationColumn& relation, std::uint32_t link) {
      const Entity target = world_.entities.at(relation.links().target(link));
      const Part* inside = part_for(target.index());
      for (std::size_t at = 0; at < part.copies.size(); ++at) {
        const ValueBox value =
            relation.has_data ? ValueBox(relation.ops(), relation.value_at(link)) : ValueBox();
        link_now(world_, relation, part.copies[at], inside != nullptr ? inside->copies[at] : target,
                 value.get());
      }
    });
  }

  World& world_;
  RelationColumn& bases_;
  std::vector<Part> parts_;  // parents before children
  boost::unordered_flat_map<std::uint32_t, std::size_t> part_of_;
};

}  // namespace

std::vector<Entity> instantiate_with(World& world, Entity base, std::size_t count,
                                     std::span<Write> overrides) {
  world.queue.check_writable("instantiate");
  if (!world.entities.alive(base)) {
    raise(ErrorCode::dead_entity,
          {"cannot instantiate entity ", to_string(base), ": it is not alive"});
  }
  const bool waits = world.queue.deferring();
  Deferral deferral(world.queue);
  std::vector<Entity> roots = world.entities.create_many(count);
  Undo undo([&] { retract(world, roots); });
  if (waits) {
    CommandBuffer& buffer = world.queue.buffer();
    buffer.push(base, [base, roots, kept = KeptWrites(buffer, overrides)](World& later) {
      Instantiation(later, base, kept.writes()).build(roots);
    });
  } else {
    Instantiation(world, base, overrides).build(roots);
  }
  undo.dismiss();
  deferral.close();
  return roots;
}

}  // namespace tarn::detail
