// Copies a prefab's whole tree, part by part for all the instances at once.
#include <algorithm>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/ledger/inheritance.hpp>
#include <tarn/state/declaration.hpp>

#include "batches.hpp"
#include "linking.hpp"
#include "prefabs.hpp"

namespace tarn::detail {
namespace {

/// One entity of the template, and its copy in each instance.
struct Part {
  Entity original;
  BaseCopies values;
  std::span<const Entity> copies{};
  /// The columns of those values whose value refers to an entity of the template.
  std::vector<ComponentColumn*> remapped{};
};

class Instantiation {
 public:
  /// Changes nothing, and throws if a value cannot be copied.
  Instantiation(World& world, Entity base, std::span<Write> overrides, When when)
      : world_(world), bases_(relation_for<InstanceOf>(world)), when_(when) {
    add_part(base, overrides);
    for (const Entity child : descendants(world, base, when, false)) {
      part_of_.emplace(child.index(), parts_.size());
      add_part(child, {});
    }
    for (Part& part : parts_) find_references(part);
  }

  /// Returns the roots.
  std::vector<Entity> build(std::size_t count) {
    const Entity base = parts_.front().original;
    const std::uint64_t total =
        std::min<std::uint64_t>(count, std::uint64_t{1} << 32U) * parts_.size();
    std::vector<Entity> made = world_.entities.create_many(
        static_cast<std::size_t>(std::min<std::uint64_t>(total, SIZE_MAX)));
    const auto fill = [&] {
      for (std::size_t at = 0; at < parts_.size(); ++at)
        parts_[at].copies = std::span(made).subspan(at * count, count);
      // Links first, so that the hooks of components can look at bases and parents.
      for (const Part& part : parts_) link_up(part);
      for (const Part& part : parts_) {
        give(part);
        hide_like(world_, part.original, part.values.columns(), part.copies, when_);
      }
    };
    all_or_none(world_, when_, made, base, [&] { join_prefab(world_, base, when_, fill); });
    made.resize(count);
    return made;
  }

 private:
  void add_part(Entity original, std::span<Write> overrides) {
    parts_.push_back(
        {original, BaseCopies(world_, original, Entity{}, overrides, when_, !parts_.empty())});
    for_each_link(original, [original](const RelationColumn& relation, Entity /*target*/) {
      check_copyable(relation, relation.ops(), original);
    });
  }

  /// The links that an instance gets: all but the one to a base, and the root's to its parent.
  template <class Fn>
  void for_each_link(Entity original, const Fn& fn) const {
    const Column* parents =
        original == parts_.front().original ? find_relation<ChildOf>(world_) : nullptr;
    world_.types.for_each_by_rank(
        world_.entities.masks().of(original.index()), [&](Column& column) {
          RelationColumn* relation = column.as_relation();
          if (relation == &bases_ || relation == parents) return;
          for_each_linked(world_, relation, End::source, original, view_of(when_),
                          [&](Entity target) { return fn(*relation, target), Flow::next; });
        });
  }

  [[nodiscard]] void* value_of(const Part& part, const ComponentColumn& column) const noexcept {
    return own_value(world_, column, part.original, view_of(when_));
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
    for (ComponentColumn* column : part.values.columns()) {
      const EntityFields fields(*column);
      const auto is_inside = [this](Entity entity) { return part_for(entity) != nullptr; };
      if (!fields || !fields.any(value_of(part, *column), is_inside)) continue;
      check_copyable(*column, column->ops(), part.original);
      part.remapped.push_back(column);
    }
  }

  /// A copy of `original` that refers to one instance wherever that refers to the template.
  [[nodiscard]] ValueBox copy_for(std::size_t instance, const Column& column, const ValueOps& ops,
                                  const void* original) const {
    ValueBox copy(ops, original);
    EntityFields(column).visit(copy.get(), [&](Entity& entity) {
      if (const Part* inside = part_for(entity)) entity = inside->copies[instance];
    });
    return copy;
  }

  /// A value that is remapped differs between instances, so each then gets a batch of its own.
  void give(const Part& part) {
    if (part.remapped.empty()) return part.values.give(part.copies);
    std::vector<ValueBox> values;
    std::vector<Write> writes;
    for (std::size_t at = 0; at < part.copies.size(); ++at) {
      values.clear();
      writes.clear();
      for (ComponentColumn* column : part.remapped) {
        writes.push_back(remapped_write(part, at, *column, values));
      }
      for (const Write& given : part.values.overrides()) {
        writes.push_back(override_for(part, at, given, values));
      }
      BaseCopies(world_, part.original, Entity{}, writes, when_, &part != parts_.data())
          .give(part.copies.subspan(at, 1));
    }
  }

  /// Parts that share a pool in the template share one in each instance.
  Write remapped_write(const Part& part, std::size_t instance, ComponentColumn& column,
                       std::vector<ValueBox>& values) {
    if (column.pools() != nullptr) {
      const std::uint32_t pool = share_of(world_, column, part.original, when_).pool.index();
      const Part* first = first_in_pool_.try_emplace({&column, pool}, &part).first->second;
      if (first != &part) return share_of(world_, column, first->copies[instance], when_);
    }
    values.push_back(copy_for(instance, column, column.ops(), value_of(part, column)));
    return {&column, values.back().get()};
  }

  /// The first instance takes a pooled value and the others share it. The last takes a plain one.
  Write override_for(const Part& part, std::size_t instance, const Write& given,
                     std::vector<ValueBox>& values) const {
    ComponentColumn& column = *given.column;
    if (column.pools() != nullptr)
      return instance == 0 ? given : share_of(world_, column, part.copies[0], when_);
    if (instance + 1 == part.copies.size()) return given;
    return {&column, values.emplace_back(column.ops(), given.value).get()};
  }

  void link_up(const Part& part) {
    link_new(world_, bases_, part.copies, part.original, when_);
    // Adding links moves no row, so this walk stays good.
    for_each_link(part.original, [&](RelationColumn& relation, Entity target) {
      const Part* inside = part_for(target.index());
      FirstError errors;
      for (std::size_t at = 0; at < part.copies.size() && !errors; ++at) {
        const ValueBox value =
            relation.has_data
                ? copy_for(at, relation, relation.ops(),
                           link_value(world_, &relation, part.original, target, view_of(when_)))
                : ValueBox();
        put_link(world_, relation, part.copies[at], inside != nullptr ? inside->copies[at] : target,
                 {value.get()}, when_, errors);
      }
      errors.rethrow();
    });
  }

  World& world_;
  RelationColumn& bases_;
  When when_;
  std::vector<Part> parts_;  // parents before children
  boost::unordered_flat_map<std::uint32_t, std::size_t> part_of_;
  boost::unordered_flat_map<std::pair<const Column*, std::uint32_t>, const Part*> first_in_pool_;
};

}  // namespace

std::vector<Entity> instantiate_with(World& world, Entity base, std::size_t count,
                                     std::span<Write> overrides) {
  if (!world.entities.alive(base)) {
    raise(ErrorCode::dead_entity,
          {"cannot instantiate entity ", to_string(base), ": it is not alive"});
  }
  std::vector<Entity> roots;
  now_or_later(world.queue, "instantiate", [&](When when) {
    roots = Instantiation(world, base, overrides, when).build(count);
  });
  return roots;
}

}  // namespace tarn::detail
