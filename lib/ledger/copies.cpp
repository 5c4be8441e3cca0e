#include <algorithm>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/ledger/copies.hpp>
#include <tarn/ledger/enabling.hpp>
#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/foreign_types.hpp>
#include <tarn/ledger/pooled_writes.hpp>

#include "batches.hpp"
#include "linking.hpp"

namespace tarn::detail {
namespace {

class Copying {
 public:
  Copying(World& target, const World& source, std::span<const Entity> chosen, CopyFor purpose,
          When when)
      : target_(target),
        source_(source),
        parents_(find_relation<ChildOf>(source)),
        purpose_(purpose),
        when_(when),
        view_(is_local() ? view_of(when) : View::final) {
    // One that is due to die is copied as it can still be read.
    const auto is_dying = [&source](Entity entity) { return is_doomed(source, entity); };
    if (std::ranges::any_of(chosen, is_dying)) view_ = View::readable;
    const auto include = [this](Entity entity) {
      if (places_.insert(entity.index())) originals_.push_back(entity);
      return Flow::next;
    };
    std::ranges::for_each(chosen, include);
    // By place, since the list grows.
    for (std::size_t at = 0; at < originals_.size(); ++at)  // NOLINT(modernize-loop-convert)
      for_each_linked(source, parents_, End::target, originals_[at], view_, include);
    if (is_local()) return;
    target.modules.keep_all(source.modules);
    declare_all(target.types, source.types.declarations());
  }

  void build(std::span<Write> overrides) {
    copies_ = target_.entities.create_many(originals_.size());
    all_or_none(target_, when_, copies_, {}, [&] {
      // Links first, so that the hooks of components can look at bases and parents.
      for (const Entity original : originals_) link_up(original);
      for (const Entity original : bases_and_parents_first())
        give(original, original == originals_.front() ? overrides : std::span<Write>());
      if (is_local()) return;
      for (const Entity doomed : source_.requests.doomed()) {
        if (is_copied(doomed)) target_.requests.destroy_later(counterpart(doomed));
      }
    });
  }

  /// For any handle, such as one in a value.
  [[nodiscard]] Entity counterpart(Entity entity) const {
    if (is_copied(entity)) return copies_[places_.row_of(entity.index())];
    return is_local() ? entity : Entity{};
  }

 private:
  [[nodiscard]] bool is_local() const noexcept { return &target_ == &source_; }
  [[nodiscard]] bool is_copied(Entity entity) const noexcept {
    return source_.entities.alive(entity) && places_.contains(entity.index());
  }
  [[nodiscard]] bool is_left_out(const Column& column) const noexcept {
    return purpose_ == CopyFor::saving && column.transient;
  }

  /// So that requirements and hooks find their values. The two relations together may form a ring.
  [[nodiscard]] std::vector<Entity> bases_and_parents_first() const {
    std::vector<Entity> order;
    std::vector<Entity> open;
    SparseIntSet seen;
    const auto opens = [&](Entity entity) {
      const bool is_new = is_copied(entity) && seen.insert(entity.index());
      if (is_new) open.push_back(entity);
      return is_new;
    };
    for (const Entity original : originals_) {
      for (opens(original); !open.empty();) {
        const Entity entity = open.back();
        if (opens(base_of(entity)) || opens(parent_of(entity))) continue;
        order.push_back(entity);
        open.pop_back();
      }
    }
    return order;
  }
  [[nodiscard]] Entity base_of(Entity original) const {
    return first_linked(source_, find_relation<InstanceOf>(source_), End::source, original, view_);
  }
  [[nodiscard]] Entity parent_of(Entity original) const {
    return first_linked(source_, parents_, End::source, original, view_);
  }

  [[nodiscard]] TypeMask all_types() const noexcept {
    const std::size_t count = source_.types.all().size();
    return count < mask_bits ? (TypeMask{1} << count) - 1 : ~TypeMask{0};
  }

  Column& column_here(const Column& theirs) {
    Column& column = target_.meet(is_local() ? target_.types.at(theirs.id())
                                             : column_like(target_, theirs.recipe));
    if (column.policy().inheritance != theirs.policy().inheritance ||
        column.policy().exclusive != theirs.policy().exclusive) {
      raise(ErrorCode::registration,
            {"cannot copy ", theirs.name(), ": register it with the same options in both ledgers"});
    }
    if (purpose_ == CopyFor::saving && column.as_component() != nullptr) {
      column.as_component()->on_create = nullptr;
      column.as_component()->on_destroy = nullptr;
    }
    return column;
  }

  [[nodiscard]] ValueBox copy_of(const void* value, const Column& column, const ValueOps& ops,
                                 Entity owner) const {
    if (ops.copy == nullptr || ops.move == nullptr) {
      raise(ErrorCode::not_copyable,
            {"the ", column.name(), " of entity ", label_of(source_, owner),
             " cannot be copied; see tarn::is_copyable"});
    }
    ValueBox copy(ops, value);
    EntityFields(column).visit(copy.get(), [this](Entity& one) { one = counterpart(one); });
    return copy;
  }

  void copy_link(const RelationColumn& theirs, Entity from, Entity to) {
    if (!counterpart(to)) return;
    RelationColumn& relation = *column_here(theirs).as_relation();
    const ValueBox value = theirs.has_data ? copy_of(link_value(source_, &theirs, from, to, view_),
                                                     theirs, relation.ops(), from)
                                           : ValueBox();
    FirstError errors;
    put_link(target_, relation, counterpart(from), counterpart(to), {value.get()}, when_, errors);
    errors.rethrow();
  }

  /// A parent links its children, so that they keep their order.
  void link_up(Entity original) {
    source_.types.for_each_by_rank(
        source_.entities.masks().of(original.index()), [&](const Column& column) {
          const RelationColumn* relation = column.as_relation();
          if (is_left_out(column)) return;
          for_each_linked(source_, relation, End::source, original, view_, [&](Entity to) {
            if (relation != parents_ || !is_copied(to)) copy_link(*relation, original, to);
            return Flow::next;
          });
        });
    for_each_linked(source_, parents_, End::target, original, view_, [&](Entity child) {
      return copy_link(*parents_, child, original), Flow::next;
    });
  }

  /// Those that share a pool go on sharing. In their own ledger they stay in it, unless its value
  /// refers to what is copied.
  Write pooled_write(const ComponentColumn& theirs, ComponentColumn& column, Entity holder,
                     const void* value) {
    const std::uint32_t pool = pool_of(source_, theirs, holder, view_);
    const auto [known, is_new] = pools_.try_emplace({&theirs, pool});
    if (!is_new) return known->second;
    const auto is_inside = [this](Entity entity) { return is_copied(entity); };
    if (is_local() && !EntityFields(theirs).any(value, is_inside)) {
      return known->second = {.column = &column, .pool = column.pools()->id_of(pool)};
    }
    const ValueBox copy = copy_of(value, theirs, column.ops(), holder);
    return known->second =
               share_new(target_, column, copy.get(), theirs.pools()->is_interned(pool), when_);
  }

  void give(Entity original, std::span<Write> overrides) {
    const Entity base = base_of(original);
    const bool loses_base = base && !counterpart(base);
    // Its twin would be its sibling, and their path would then find neither.
    const bool loses_name = is_local() && !is_copied(parent_of(original));
    const Column* names = loses_name ? find_column<EntityName>(source_) : nullptr;
    std::vector<Write> writes;
    std::vector<ValueBox> values;
    std::vector<std::pair<ComponentColumn*, Visibility>> hidden;
    const TypeMask types = loses_base ? all_types() : source_.entities.masks().of(original.index());
    source_.types.for_each_by_rank(types, [&](const Column& any) {
      const ComponentColumn* theirs = any.as_component();
      if (theirs == nullptr || theirs == names || is_left_out(any) ||
          std::ranges::count(overrides, theirs, &Write::column) != 0) {
        return;
      }
      const auto [holder, value] = find_holder(source_, *theirs, original, view_);
      if (value == nullptr || (holder != original && !loses_base)) return;
      ComponentColumn& column = *column_here(any).as_component();
      if (column.pools() != nullptr) {
        writes.push_back(pooled_write(*theirs, column, holder, value));
      } else {
        writes.push_back(
            {&column, values.emplace_back(copy_of(value, any, column.ops(), holder)).get()});
      }
      const Visibility state = visibility_of(source_, *theirs, holder);
      if (!state.enabled) hidden.emplace_back(&column, Visibility{false, state.seconds, true});
    });
    writes.insert(writes.end(), overrides.begin(), overrides.end());
    write(target_, counterpart(original), writes, when_);
    for (const auto& [column, state] : hidden)
      set_visibility(target_, *column, counterpart(original), state, when_);
  }

  World& target_;
  const World& source_;
  const RelationColumn* parents_;
  CopyFor purpose_;
  When when_;
  View view_;
  std::vector<Entity> originals_;
  SparseIntSet places_;  // the row of an original is its place
  std::vector<Entity> copies_;
  boost::unordered_flat_map<std::pair<const Column*, std::uint32_t>, Write> pools_;
};

}  // namespace

std::vector<Entity> copy_entities(World& target, const World& source,
                                  std::span<const Entity> chosen, std::span<Write> overrides,
                                  CopyFor purpose) {
  for (const Entity entity : chosen) {
    if (source.entities.alive(entity)) continue;
    raise(ErrorCode::dead_entity, {"cannot copy entity ", to_string(entity), ": it is not alive"});
  }
  std::vector<Entity> result(chosen.begin(), chosen.end());
  now_or_later(target.queue, "a copy of entities", [&](When when) {
    Copying copying(target, source, result, purpose, when);
    copying.build(overrides);
    for (Entity& entity : result) entity = copying.counterpart(entity);
  });
  return result;
}

}  // namespace tarn::detail
