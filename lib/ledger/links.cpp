#include <algorithm>
#include <utility>

#include <tarn/ledger/linked_entities.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/ledger/registration.hpp>

namespace tarn {
namespace detail {
namespace {

void notify(const World& world, const RelationColumn& relation, Signal& signal, std::uint32_t link,
            FirstError& errors) {
  if (!signal.empty()) signal.emit(relation.event(world.entities, link), errors);
}

void check_acyclic(const RelationColumn& relation, Entity from, Entity to) {
  if (!relation.policy().acyclic || !relation.links().reaches(to.index(), from.index())) return;
  raise(ErrorCode::cycle, {"a ", relation.name(), " link from entity ", to_string(from), " to ",
                           from == to ? "itself" : to_string(to), " would close a cycle"});
}

/// Returns the new link, which in an exclusive relation takes the place of the old one.
std::uint32_t insert(World& world, RelationColumn& relation, Entity from, Entity to, void* value,
                     FirstError& errors) {
  check_acyclic(relation, from, to);
  const std::uint32_t old = relation.policy().exclusive
                                ? relation.links().chain(End::source, from.index()).first
                                : no_link;
  if (old == no_link) return relation.append(from.index(), to.index(), value);
  notify(world, relation, relation.on_remove, old, errors);
  relation.retarget(old, to.index(), value);
  return old;
}

void link_and_follow_up(World& world, RelationColumn& relation, Entity from, Entity to,
                        void* value) {
  if (relation.after_add == nullptr) return link_now(world, relation, from, to, value);
  // What a built-in relation implies holds even if a listener throws.
  const std::uint64_t version = relation.links().version();
  FirstError errors;
  errors.attempt([&] { link_now(world, relation, from, to, value); });
  if (relation.links().version() != version && find_link(world, &relation, from, to) != no_link) {
    errors.attempt([&] { relation.after_add(world, from, to); });
  }
  errors.rethrow();
}

/// Most links: the first from an entity that none leads to, so that it cannot close a cycle.
bool try_append(World& world, RelationColumn& relation, Entity from, Entity to) {
  const LinkTable& links = relation.links();
  if (!relation.appends_quietly() || from == to || relation.contains(from) ||
      links.targets().contains(from.index())) {
    return false;
  }
  if (relation.after_add != nullptr && (!relation.follows_prefabs || world.has_tag<Prefab>(to))) {
    return false;
  }
  relation.append(from.index(), to.index(), nullptr);
  return true;
}

void erase(const World& world, RelationColumn& relation, std::uint32_t link, FirstError& errors) {
  notify(world, relation, relation.on_remove, link, errors);
  relation.erase_link(link);
}

/// Runs `change(world, errors)` now or in its turn, unless `from` has died by then.
template <class Change>
void now_or_later(World& world, const RelationColumn& relation, Entity from, const Change& change) {
  const auto run = [change](World& now) {
    FirstError errors;
    change(now, errors);
    errors.rethrow();
  };
  if (world.queue.deferring()) return world.queue.push(from, relation.name(), run);
  Deferral deferral(world.queue);
  run(world);
  deferral.close();
}

}  // namespace

Policy builtin_policy(const TypeKey& key) noexcept {
  if (same_type(key, relation_key<ChildOf>)) {
    return {.on_delete_target = Cleanup::destroy, .exclusive = true, .acyclic = true};
  }
  const bool is_base = same_type(key, relation_key<InstanceOf>);
  return {.exclusive = is_base, .acyclic = is_base};
}

void link_now(World& world, RelationColumn& relation, Entity from, Entity to, void* value) {
  FirstError errors;
  std::uint32_t link = relation.links().find(from.index(), to.index());
  const bool fresh = link == no_link;
  if (fresh) {
    link = insert(world, relation, from, to, value, errors);
    notify(world, relation, relation.on_add, link, errors);
  } else if (value != nullptr) {
    relation.assign(link, value);
  }
  if (value != nullptr) notify(world, relation, relation.on_set, link, errors);
  errors.rethrow();
}

void link_new(World& world, RelationColumn& relation, std::span<const Entity> sources, Entity to) {
  const auto is_new = [&](Entity source) { return world.entities.masks().of(source.index()) == 0; };
  if (!relation.appends_quietly() || !std::ranges::all_of(sources, is_new)) {
    for (const Entity source : sources) link_now(world, relation, source, to, nullptr);
    return;
  }
  relation.append_all(sources, to.index());
}

void link(World& world, RelationColumn& relation, Entity from, Entity to, void* value) {
  for (const Entity end : {from, to}) {
    if (world.entities.alive(end)) continue;
    raise(ErrorCode::dead_entity,
          {"cannot make a ", relation.name(), " link from ", to_string(from), " to ", to_string(to),
           ": entity ", to_string(end), " is not alive"});
  }
  if (world.queue.deferring()) {
    ValueBox kept = value != nullptr ? ValueBox::moved_from(relation.ops(), value) : ValueBox();
    return world.queue.push(from, relation.name(),
                            [&relation, from, to, kept = std::move(kept)](World& later) {
                              if (!later.entities.alive(to)) return;
                              link_and_follow_up(later, relation, from, to, kept.get());
                            });
  }
  if (value == nullptr && try_append(world, relation, from, to)) return;
  Deferral deferral(world.queue);
  link_and_follow_up(world, relation, from, to, value);
  deferral.close();
}

bool unlink(World& world, RelationColumn& relation, Entity from, Entity to) {
  if (!world.entities.alive(from)) return false;
  const bool linked = find_link(world, &relation, from, to) != no_link;
  now_or_later(world, relation, from, [&relation, from, to](World& now, FirstError& errors) {
    const std::uint32_t link = find_link(now, &relation, from, to);
    if (link != no_link) erase(now, relation, link, errors);
  });
  return linked;
}

bool unlink_all(World& world, RelationColumn& relation, Entity from) {
  if (!world.entities.alive(from)) return false;
  const bool linked = relation.contains(from);
  now_or_later(world, relation, from, [&relation, from](World& now, FirstError& errors) {
    while (relation.contains(from)) {
      erase(now, relation, relation.links().chain(End::source, from.index()).first, errors);
    }
  });
  return linked;
}

std::uint32_t find_link(const World& world, const RelationColumn* relation, Entity from,
                        Entity to) noexcept {
  if (relation == nullptr || !world.entities.alive(from) || !world.entities.alive(to)) {
    return no_link;
  }
  return relation->links().find(from.index(), to.index());
}

void raise_no_link(const World& world, std::string_view name, Entity from, Entity to) {
  world.entities.check_alive(from, name);
  world.entities.check_alive(to, name);
  raise(ErrorCode::missing,
        {"entity ", to_string(from), " has no ", name, " link to ", to_string(to)});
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

void LinkedEntities::iterator::find_place() {
  const bool outgoing = range_.end_ == detail::End::source;
  link_ = detail::find_link(*range_.world_, range_.relation_, outgoing ? range_.entity_ : current_,
                            outgoing ? current_ : range_.entity_);
  if (link_ == detail::no_link || range_.size() != size_) {
    detail::raise(ErrorCode::invalidated,
                  {"the ", range_.relation_->name(), " links of entity ", to_string(range_.entity_),
                   " changed while they were walked; put the loop inside defer"});
  }
  version_ = links().version();
}

}  // namespace tarn
