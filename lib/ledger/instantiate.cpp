// Copies a prefab's whole tree, part by part for all the instances at once.
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/inheritance.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/state/declaration.hpp>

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
  /// The columns of the bequest whose value refers to an entity of the template.
  std::vector<ComponentColumn*> remapped{};
};

/// Null unless the type is described as holding entities.
const Description* entities_in(const Column& column) noexcept {
  const Description* description = column.recipe.description.get();
  return description != nullptr && description->holds_entities() ? description : nullptr;
}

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
    for (Part& part : parts_) find_references(part);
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
    for (const Part& part : parts_) give(part);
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

  /// The same for a handle in a value, which may be null or stale.
  [[nodiscard]] const Part* part_for(Entity entity) const {
    return world_.entities.alive(entity) ? part_for(entity.index()) : nullptr;
  }

  void find_references(Part& part) const {
    for (ComponentColumn* column : part.bequest.columns()) {
      const Description* description = entities_in(*column);
      if (description == nullptr) continue;
      bool refers_inside = false;
      description->visit_entities(column->value_of(part.original), [&](Entity& entity) {
        refers_inside |= part_for(entity) != nullptr;
      });
      if (!refers_inside) continue;
      check_copyable(*column, column->ops(), part.original);
      part.remapped.push_back(column);
    }
  }

  /// A copy of `original` that refers to one instance wherever that refers to the template.
  [[nodiscard]] ValueBox copy_for(std::size_t instance, const Column& column, const ValueOps& ops,
                                  const void* original) const {
    ValueBox copy(ops, original);
    if (const Description* description = entities_in(column)) {
      description->visit_entities(copy.get(), [&](Entity& entity) {
        if (const Part* inside = part_for(entity)) entity = inside->copies[instance];
      });
    }
    return copy;
  }

  /// A value that is remapped differs between instances, so each then gets a batch of its own.
  void give(const Part& part) {
    if (part.remapped.empty()) return part.bequest.give(world_, part.copies);
    std::vector<ValueBox> values;
    std::vector<Write> writes;
    for (std::size_t at = 0; at < part.copies.size(); ++at) {
      values.clear();
      writes.clear();
      for (ComponentColumn* column : part.remapped) {
        writes.push_back(remapped_write(part, at, *column, values));
      }
      for (const Write& given : part.bequest.overrides()) {
        writes.push_back(override_for(part, at, given, values));
      }
      Bequest(world_, part.original, Entity{}, writes).give(world_, part.copies.subspan(at, 1));
    }
  }

  /// Parts that share a pool in the template share one in each instance.
  Write remapped_write(const Part& part, std::size_t instance, ComponentColumn& column,
                       std::vector<ValueBox>& values) {
    if (column.pools() != nullptr) {
      const std::uint32_t pool = share_of(column, part.original).pool.index();
      const Part* first = first_in_pool_.try_emplace({&column, pool}, &part).first->second;
      if (first != &part) return share_of(column, first->copies[instance]);
    }
    values.push_back(copy_for(instance, column, column.ops(), column.value_of(part.original)));
    return {&column, values.back().get()};
  }

  /// The first instance takes a pooled value and the others share it. The last takes a plain one.
  static Write override_for(const Part& part, std::size_t instance, const Write& given,
                            std::vector<ValueBox>& values) {
    ComponentColumn& column = *given.column;
    if (column.pools() != nullptr) return instance == 0 ? given : share_of(column, part.copies[0]);
    if (instance + 1 == part.copies.size()) return given;
    return {&column, values.emplace_back(column.ops(), given.value).get()};
  }

  void link_up(const Part& part) {
    link_new(world_, bases_, part.copies, part.original);
    // Adding links moves no row, so this walk stays good.
    for_each_link(part.original, [&](RelationColumn& relation, std::uint32_t link) {
      const Entity target = world_.entities.at(relation.links().target(link));
      const Part* inside = part_for(target.index());
      for (std::size_t at = 0; at < part.copies.size(); ++at) {
        const ValueBox value = relation.has_data
                                   ? copy_for(at, relation, relation.ops(), relation.value_at(link))
                                   : ValueBox();
        link_now(world_, relation, part.copies[at], inside != nullptr ? inside->copies[at] : target,
                 value.get());
      }
    });
  }

  World& world_;
  RelationColumn& bases_;
  std::vector<Part> parts_;  // parents before children
  boost::unordered_flat_map<std::uint32_t, std::size_t> part_of_;
  boost::unordered_flat_map<std::pair<const Column*, std::uint32_t>, const Part*> first_in_pool_;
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
      const std::vector<Entity> alive = survivors(later, roots);
      if (!alive.empty()) Instantiation(later, base, kept.writes()).build(alive);
    });
  } else {
    Instantiation(world, base, overrides).build(roots);
  }
  undo.dismiss();
  deferral.close();
  return roots;
}

}  // namespace tarn::detail
