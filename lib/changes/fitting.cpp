#include "fitting.hpp"

#include <algorithm>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/ledger/foreign_types.hpp>
#include <tarn/ledger/writes.hpp>

namespace tarn::detail::changes {
namespace {

void fit_resource(const TypeFitting& type) {
  const void* held = type.destination.slot->value();
  const std::string& name = type.given.type->recipe.name;
  const bool had = type.given.added.size() == 0;
  if (had != (held != nullptr))
    raise_misfit({"the ledger ", had ? "has no" : "already has the", " resource ", name});
  for (const auto group : {&TypeChanges::removed, &TypeChanges::changed, &TypeChanges::added}) {
    (type.own.*group).entities = (type.given.*group).entities;
    if ((type.own.*group).size() == 0 || !had) continue;
    const auto values = std::make_shared<ValueList>(type.own.type, 1);
    values->append(held);
    (type.own.*group).before.values = values;
  }
}

void rename_new_values(const TypeFitting& type, const Group& given, Group& own) {
  own.after.values = given.after.values;
  if (!given.after.values || type.fitting.handles == nullptr || !type.own.type->holds_entities())
    return;
  const auto values = std::make_shared<ValueList>(type.own.type, given.size());
  for (std::size_t at = 0; at < given.size(); ++at)
    type.fitting.append_renamed(*values, *type.own.type, (*given.after.values)[at]);
  own.after.values = values;
}

/// For one of `base_digests`, or past those for any.
[[noreturn]] void raise_other_base(const TypeChanges& changes, std::size_t at) {
  const std::string& name = changes.type->recipe.name;
  const auto refuse = [&name](std::string_view what, Entity entity, std::string_view cause) {
    raise_misfit({what, name, entity ? " of entity " + to_string(entity) : "", cause});
  };
  constexpr std::string_view other = " has another value than the patch starts from";
  for (const Group* group : {&changes.removed, &changes.changed}) {
    const std::size_t count = changes.type->pooled ? 0 : group->size();
    if (at < count) {
      const Entity target = group->target(at);
      refuse("the ", group->entities[at],
             (target ? " to " + to_string(target) : "") + std::string(other));
    }
    at -= count;
  }
  if (at < changes.pools.size()) refuse("the pooled ", changes.pools[at].before.member, other);
  at -= changes.pools.size();
  if (at < changes.enabling.size()) {
    refuse("the ", changes.enabling[at].entity,
           " is not enabled, disabled or timed as the patch expects");
  }
  raise_misfit({"some ", name, other});
}

void check_old_values(const TypeFitting& type) {
  const auto& [fitting, given, own, destination] = type;
  if (given.marks) {
    const bool with_handles = fitting.handles == nullptr;
    const Marks& wanted = (*given.marks)[with_handles ? 0 : 1];
    const Marks found(own.base_digests(with_handles));
    const auto other = std::ranges::mismatch(wanted.each, found.each).in1;
    if (other == wanted.each.end() && wanted.all == found.all) return;
    raise_other_base(given, static_cast<std::size_t>(other - wanted.each.begin()));
  }
  std::size_t place = 0;
  const auto check = [&](bool holds) {
    holds ? void(++place) : raise_other_base(type.given, place);
  };
  const auto compare = [&](const void* a, const void* b) {
    check(a == nullptr || b == nullptr || type.fitting.is_base(*type.given.type, a, b));
  };
  for (const auto group : {&TypeChanges::removed, &TypeChanges::changed}) {
    for (std::size_t at = 0; !given.type->pooled && at < (given.*group).size(); ++at)
      compare(given.value_before(given.*group, at), own.value_before(own.*group, at));
  }
  for (std::size_t at = 0; at < given.pools.size(); ++at)
    compare(given.value_before(given.pools[at]), own.value_before(own.pools[at]));
  for (std::size_t at = 0; at < given.enabling.size(); ++at)
    check(given.enabling[at].before == own.enabling[at].before);
}

}  // namespace

void raise_misfit(std::initializer_list<std::string_view> cause) {
  std::string text;
  for (const std::string_view part : cause) text += part;
  raise(ErrorCode::conflict, {"the patch does not fit: ", text});
}

Fitting::Fitting(World& ledger, const PatchData& patch, HandleMap* map, const Scope* scope)
    : world(ledger), given(patch), handles(map), step_scope(scope) {
  if (map != nullptr) made_ = world.entities.create_many(patch.created.size());
}

Fitting::~Fitting() {
  if (kept_) return;
  for (std::size_t at = 0; at < mapped_; ++at) handles->forget(given.created[at]);
  abandon(world, made_);
}

void Fitting::fit() {
  world.modules.keep_all(given.modules);
  own->modules.keep_all(world.modules);
  own->is_whole = given.is_whole && handles == nullptr;
  fit_entities();
  own->types.reserve(given.types.size());
  destinations.reserve(given.types.size());
  for (const TypeChanges& changes : given.types) fit_type(changes);
  find_leftovers();
}

void Fitting::claim_slots() {
  if (handles != nullptr) return;
  made_.reserve(own->created.size());
  for (const Entity entity : own->created) {
    if (is_dying(entity.index())) continue;
    world.entities.occupy(entity);
    made_.push_back(entity);
  }
}

bool Fitting::was_alive(Entity entity) const noexcept {
  return world.entities.alive(entity) && (handles == nullptr || !is_born(entity.index()));
}

bool Fitting::will_be_alive(Entity entity) const noexcept {
  if (is_born(entity.index())) return own->created[born_.row_of(entity.index())] == entity;
  return world.entities.alive(entity) && !is_dying(entity.index());
}

Entity Fitting::before(Entity entity) const {
  const Entity local = handles != nullptr ? handles->local(entity) : entity;
  if (!was_alive(local)) raise_misfit({"entity ", to_string(entity), " is not alive"});
  return local;
}

Entity Fitting::after(Entity entity) const {
  const Entity local = renamed(entity);
  if (!local) raise_misfit({"entity ", to_string(entity), " is not alive"});
  return local;
}

Entity Fitting::renamed(Entity entity) const noexcept {
  const Entity local = handles != nullptr ? handles->local(entity) : entity;
  return local && will_be_alive(local) ? local : Entity{};
}

bool Fitting::is_base(const PatchType& type, const void* theirs, const void* ours) const {
  if (handles == nullptr || !type.holds_entities()) return type.same(theirs, ours);
  return type.digest_without_handles(theirs) == type.digest_without_handles(ours);
}

void Fitting::append_renamed(ValueList& values, const PatchType& type, const void* value) const {
  void* copy = values.append(value);
  if (handles == nullptr || !type.holds_entities()) return;
  type.described->visit_entities(copy, [this](Entity& entity) {
    // No ledger has such a generation. Unlike null, it keeps the keys of a map apart.
    const Entity dead(entity.index(), entity.generation() | 0x8000'0000U);
    const Entity local = renamed(entity);
    entity = local || !entity ? local : dead;
  });
}

void Fitting::fit_entities() {
  for (const Entity entity : given.destroyed) {
    if (!dying_.insert(own->destroyed.emplace_back(before(entity)).index()))
      raise_misfit({"it destroys entity ", to_string(entity), " twice"});
  }
  own->created = handles != nullptr ? made_ : given.created;
  for (std::size_t at = 0; at < given.created.size(); ++at) {
    const Entity entity = given.created[at];
    const std::uint32_t index = own->created[at].index();
    const bool is_taken = index < world.entities.extent() && world.entities.occupied(index);
    if (!born_.insert(index) ||
        (handles != nullptr ? bool(handles->local(entity)) : world.entities.alive(entity))) {
      raise_misfit({"entity ", to_string(entity), " is alive already"});
    }
    if (handles != nullptr) {
      handles->add(entity, made_[at]);
      ++mapped_;
    } else if (is_taken && !is_dying(index)) {
      raise_misfit({"entity ", to_string(world.entities.at(index)), " has the slot of ",
                    to_string(entity), "; a ledger with entities of its own needs a HandleMap"});
    }
  }
}

void Fitting::fit_type(const TypeChanges& changes) {
  const PatchType& type = *changes.type;
  if (handles != nullptr) type.check_can_rename();
  if (type.declared) declare_all(world.types, {&type.declared, 1});
  const TypeFitting one{*this, changes, own->types.emplace_back(TypeChanges{changes.type}),
                        destinations.emplace_back()};
  if (type.role == PatchType::Role::resource) {
    one.destination.slot = &ResourceAccess::slot_like(world.resources, *type.empty_slot);
    fit_resource(one);
  } else {
    Column& column = *(one.destination.column = &world.meet(column_like(world, type.recipe)));
    // As after `drop`, which has reset them.
    if (column.open_to_options && column.indices().empty()) column.set_policy(type.recipe.policy);
    type.role == PatchType::Role::relation ? fit_links(one) : fit_component(one);
  }
  check_old_values(one);
  rename_new_values(one, changes.changed, one.own.changed);
  rename_new_values(one, changes.added, one.own.added);
  if (type.role != PatchType::Role::component) return;
  check_keys(one);
  list_lost_timers(one);
}

void Fitting::find_leftovers() {
  boost::unordered_flat_map<const Column*, const SparseIntSet*> listed;
  for (const Destination& one : destinations) listed.emplace(one.column, &one.listed);
  const auto note = [&](Item item, std::uint32_t key) {
    const auto found = listed.find(item.column);
    if (found != listed.end() && found->second->contains(key)) return;
    if (own->is_whole && !item.column->transient) {
      raise_misfit({"it destroys an entity without the ", item.column->name(), " of entity ",
                    to_string(item.entity), item.target ? " to " + to_string(item.target) : ""});
    }
    leftovers.push_back(item);
  };
  const auto note_links = [&](RelationColumn& relation, End end, Entity entity) {
    relation.links().for_each(end, entity.index(), [&](std::uint32_t link) {
      const Event ends = relation.event(world.entities, link);
      if (end == End::source || !is_dying(ends.entity.index()))
        note({&relation, ends.entity, ends.target}, link);
    });
  };
  for (const Entity entity : own->destroyed) {
    world.types.for_each_in(world.entities.masks().of(entity.index()), [&](Column& column) {
      if (RelationColumn* relation = column.as_relation()) {
        note_links(*relation, End::source, entity);
        note_links(*relation, End::target, entity);
      } else if (column.contains(entity)) {
        note({&column, entity}, entity.index());
      }
    });
  }
}

}  // namespace tarn::detail::changes
