#include <algorithm>
#include <utility>

#include <tarn/ledger/linked_entities.hpp>
#include <tarn/ledger/registration.hpp>

#include "linking.hpp"
#include "prefabs.hpp"

namespace tarn {
namespace detail {
namespace {

void notify(const World& world, const RelationColumn& relation, Signal& signal, std::uint32_t link,
            FirstError& errors) {
  if (!signal.empty()) signal.tell_all(relation.event(world.entities, link), errors);
}

void notify_removal(World& world, RelationColumn& relation, std::uint32_t link,
                    FirstError& errors) {
  if (relation.on_remove.empty()) return;
  const Event event = relation.event(world.entities, link);
  Column* const column = &relation;
  const UnderWay removal(world.queue,
                         {Change::Kind::removal, event.entity, {&column, 1}, event.target});
  relation.on_remove.tell_all(event, errors);
}

/// Among waiting links it follows only exclusive ones. Any other cycle is found in its turn.
bool closes_cycle(const World& world, const RelationColumn& relation, Entity from, Entity to,
                  When when) {
  if (when == When::now) return relation.links().reaches(to.index(), from.index());
  if (!relation.policy().exclusive || !first_linked(world, &relation, End::target, from)) {
    return from == to;
  }
  for (std::size_t left = world.entities.size(); to && to != from && left != 0; --left) {
    to = first_linked(world, &relation, End::source, to, View::final);
  }
  return to == from;
}

void check_acyclic(const World& world, const RelationColumn& relation, Entity from, Entity to,
                   When when) {
  if (!relation.policy().acyclic || !closes_cycle(world, relation, from, to, when)) return;
  raise(ErrorCode::cycle,
        {"a ", relation.name(), " link from entity ", label_of(world, from), " to ",
         from == to ? "itself" : label_of(world, to), " would close a cycle"});
}

/// Returns the new link, which in an exclusive relation takes the place of the old one.
std::uint32_t insert(World& world, RelationColumn& relation, Entity from, Entity to, void* value,
                     FirstError& errors) {
  const std::uint32_t old = relation.policy().exclusive
                                ? relation.links().chain(End::source, from.index()).first
                                : no_link;
  if (old == no_link) return relation.append(from.index(), to.index(), value);
  relation.retarget(old, to.index(), value, [&] { notify_removal(world, relation, old, errors); });
  return old;
}

/// The link with all that it implies. A queued `InstanceOf` link has queued that already.
void link_by_rules(World& world, RelationColumn& relation, Entity from, Entity to, LinkValue value,
                   When when, bool was_queued) {
  FirstError errors;
  const auto put = [&] { put_link(world, relation, from, to, value, when, errors); };
  const bool is_child = relation.builtin == BuiltinLink::child_of;
  const bool implies = is_child ? has_tag<Prefab>(world, to, view_of(when))
                                : relation.builtin == BuiltinLink::instance_of && !was_queued;
  if (!implies || (when == When::later && is_doomed(world, to)) ||
      link_value(world, &relation, from, to, view_of(when)) != nullptr) {
    put();
  } else {
    check_acyclic(world, relation, from, to, when);
    is_child ? join_prefab(world, from, when, put)
             : inherit(world, relation, from, to, when, put, errors);
  }
  errors.rethrow();
}

/// Most links: the first from an entity that none leads to, so that it cannot close a cycle.
bool try_append(World& world, RelationColumn& relation, Entity from, Entity to) {
  if (!relation.appends_quietly() || from == to || relation.contains(from) ||
      relation.links().targets().contains(from.index()) ||
      relation.builtin == BuiltinLink::instance_of ||
      (relation.builtin == BuiltinLink::child_of && world.has_tag<Prefab>(to))) {
    return false;
  }
  relation.append(from.index(), to.index(), nullptr);
  return true;
}

}  // namespace

Policy builtin_policy(const TypeKey& key) noexcept {
  const BuiltinLink builtin = builtin_link(&key);
  return {.on_delete_target = builtin == BuiltinLink::child_of ? Cleanup::destroy : Cleanup::remove,
          .exclusive = builtin != BuiltinLink::none,
          .acyclic = builtin != BuiltinLink::none};
}

void put_link(World& world, RelationColumn& relation, Entity from, Entity to, LinkValue value,
              When when, FirstError& errors) {
  const auto run_on_set = [&relation, from, to](World& now, FirstError& thrown) {
    const std::uint32_t link = find_link(now, &relation, from, to);
    if (link != no_link) notify(now, relation, relation.on_set, link, thrown);
  };
  world.meet(relation);
  if (void* existing = link_value(world, &relation, from, to, view_of(when))) {
    if (!value.is_set) return;
    if (when == When::later) {
      world.queue.push(from, 0, [run_on_set](World& later) {
        FirstError thrown;
        run_on_set(later, thrown);
        thrown.rethrow();
      });
    }
    relation.ops().swap(relation.ops(), existing, value.address);
  } else {
    check_acyclic(world, relation, from, to, when);
    if (when == When::later) return queue_link(world, relation, from, to, value.address);
    notify(world, relation, relation.on_add,
           insert(world, relation, from, to, value.address, errors), errors);
  }
  if (value.is_set && when == When::now) run_on_set(world, errors);
}

void apply_link(World& world, RelationColumn& relation, Entity from, Entity to, LinkValue value) {
  link_by_rules(world, relation, from, to, value, When::now, true);
}

void link_new(World& world, RelationColumn& relation, std::span<const Entity> sources, Entity to,
              When when) {
  const auto is_new = [&](Entity source) {
    return !relation.contains(source) && !relation.links().targets().contains(source.index());
  };
  if (when == When::now && relation.appends_quietly() && std::ranges::all_of(sources, is_new)) {
    return relation.append_all(sources, to.index());
  }
  FirstError errors;
  for (const Entity source : sources) {
    put_link(world, relation, source, to, {}, when, errors);
    errors.rethrow();
  }
}

bool unlink(World& world, RelationColumn& relation, Entity from, Entity to, When when,
            FirstError& errors) {
  if (link_value(world, &relation, from, to, view_of(when)) == nullptr) return false;
  if (when == When::now) {
    const std::uint32_t link = find_link(world, &relation, from, to);
    notify_removal(world, relation, link, errors);
    relation.erase_link(link);
    return true;
  }
  world.queue.push(from, 1, [&relation, from, to](World& later) {
    FirstError thrown;
    unlink(later, relation, from, to, When::now, thrown);
    thrown.rethrow();
  });
  note_unlink(world, relation, from, to);
  return !is_doomed(world, from) && !is_doomed(world, to);
}

void link(World& world, RelationColumn& relation, Entity from, Entity to, void* value) {
  for (const Entity end : {from, to}) {
    if (world.entities.alive(end)) continue;
    raise(ErrorCode::dead_entity,
          {"cannot make a ", relation.name(), " link from ", to_string(from), " to ", to_string(to),
           ": entity ", to_string(end), " is not alive"});
  }
  if (!world.queue.deferring() && value == nullptr && try_append(world, relation, from, to)) return;
  now_or_later(world.queue, relation.name(),
               [&](When when) { link_by_rules(world, relation, from, to, {value}, when, false); });
}

bool unlink(World& world, RelationColumn& relation, Entity from, Entity to) {
  bool linked = false;
  now_or_later(world.queue, relation.name(), [&](When when) {
    FirstError errors;
    linked = unlink(world, relation, from, to, when, errors);
    errors.rethrow();
  });
  return linked;
}

bool unlink_all(World& world, RelationColumn& relation, Entity from) {
  bool linked = false;
  now_or_later(world.queue, relation.name(), [&](When when) {
    FirstError errors;
    const auto unlink_from = [&](Entity to) {
      return linked |= unlink(world, relation, from, to, when, errors), Flow::next;
    };
    if (when == When::later)
      for_each_linked(world, &relation, End::source, from, View::final, unlink_from);
    while (when == When::now && world.entities.alive(from) && relation.contains(from)) {
      unlink_from(first_linked(world, &relation, End::source, from, View::stored));
    }
    errors.rethrow();
  });
  return linked;
}

void raise_no_link(const World& world, std::string_view name, Entity from, Entity to) {
  world.entities.check_alive(from, name);
  world.entities.check_alive(to, name);
  raise(ErrorCode::missing,
        {"entity ", label_of(world, from), " has no ", name, " link to ", label_of(world, to)});
}

RelationColumn& register_relation(World& world, const TypeKey& key, std::string_view default_name,
                                  decltype(Recipe::make) make, const RelationOptions* options) {
  const Policy builtin = builtin_policy(key);
  Recipe recipe{.key = &key, .policy = builtin, .make = make};
  if (options != nullptr) {
    recipe.name = options->name;
    recipe.policy = {.on_delete = options->on_delete,
                     .on_delete_target = options->on_delete_target,
                     .exclusive = options->exclusive,
                     .acyclic = options->acyclic};
  }
  if (builtin != Policy{} && recipe.policy != builtin) {
    raise(ErrorCode::registration, {default_name, " is built in, and its options are fixed"});
  }
  Column& column = register_type(world, std::move(recipe), default_name);
  if (options == nullptr) column.options_chosen = false;
  return *column.as_relation();
}

}  // namespace detail

LinkedEntities::iterator::iterator(const LinkedEntities& range) : range_(range) {
  if (range.waits()) {
    auto entities = std::make_shared<std::vector<Entity>>();
    detail::for_each_linked(*range.world_, range.relation_, range.end_, range.entity_,
                            detail::View::readable,
                            [&](Entity other) { return entities->push_back(other), Flow::next; });
    size_ = left_ = static_cast<std::uint32_t>(entities->size());
    if (left_ != 0) current_ = entities->front();
    copy_ = std::move(entities);
  } else if (const auto [first, size] = range.chain(); size != 0) {
    size_ = left_ = size;
    link_ = first;
    version_ = links().version();
    current_ = range.far_end(link_);
  }
}

void LinkedEntities::iterator::find_place() {
  const bool outgoing = range_.end_ == detail::End::source;
  link_ = detail::find_link(*range_.world_, range_.relation_, outgoing ? range_.entity_ : current_,
                            outgoing ? current_ : range_.entity_);
  if (link_ == detail::no_link || range_.chain().size != size_) {
    detail::raise(ErrorCode::invalidated,
                  {"the ", range_.relation_->name(), " links of entity ", to_string(range_.entity_),
                   " changed while they were walked; put the loop inside defer"});
  }
  version_ = links().version();
}

}  // namespace tarn
