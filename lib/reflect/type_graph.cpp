#include "type_graph.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <tarn/core/error.hpp>

namespace tarn::detail {
namespace {

/// A `move` function of the program's counts as one that cannot.
bool move_may_throw(const TypeData& type) noexcept {
  const ValueFunctions& given = type.functions;
  if (type.plain) return false;
  if (type.native != nullptr) return !type.native->ops->swaps_safely;
  if (given.move || given.copy || given.destroy)
    return !given.move && (given.copy || given.construct);
  if (type.kind == Kind::vector || type.boxed || is_keyed(type.kind)) return false;
  bool any = false;
  for_each_part(type, [&any](const Type& part) { any |= internals(part).traits.move_may_throw; });
  return any;
}

Traits traits_of(const TypeData& type) noexcept {
  Traits traits;
  traits.entities = type.kind == Kind::entity;
  traits.move_may_throw = move_may_throw(type);
  for_each_part(type, [&traits](const Type& part) {
    const Traits& inner = internals(part).traits;
    traits.entities |= inner.entities;
    traits.no_construct |= inner.no_construct;
    traits.no_copy |= inner.no_copy;
    traits.no_move |= inner.no_move;
    traits.no_compare |= inner.no_compare;
    traits.functions |= inner.functions;
  });
  if (type.kind == Kind::vector || type.kind == Kind::optional || is_keyed(type.kind)) {
    traits.no_construct = false;
  }

  const ValueFunctions& given = type.functions;
  traits.functions |= type.native == nullptr &&
                      (given.construct || given.copy || given.move || given.destroy || given.equal);
  if (given.construct) traits.no_construct = false;
  if (given.copy || given.destroy) traits.no_copy = !given.copy;
  if (given.copy || given.move) traits.no_move = false;
  // What the fields leave out can only be compared as bytes.
  if (!type.complete) traits.no_compare = !type.plain;
  if (given.copy || given.destroy || given.equal) traits.no_compare = !given.equal;

  if (type.native != nullptr) {
    traits.no_construct = type.native->ops->construct == nullptr;
    traits.no_copy = type.native->ops->copy == nullptr;
    traits.no_move = type.native->ops->move == nullptr;
  }
  return traits;
}

void adopt_native(TypeData& type) noexcept {
  if (type.native == nullptr) return;
  const ValueOps& ops = *type.native->ops;
  type.size = ops.size;
  type.alignment = ops.alignment;
  type.plain = type.native->trivial && ops.copy != nullptr && ops.move != nullptr;
}

}  // namespace

Type& TypeGraph::add(TypeData data) {
  prepare(data);
  Type& type = types.emplace_back(std::move(data));
  if (!type.data_.defined) ++undefined;
  join_parts(type);
  return type;
}

void TypeGraph::define(const Type& declared, TypeData data) {
  auto& type = const_cast<Type&>(declared);  // NOLINT(*-const-cast): it is one of `types`
  prepare(data);
  data.users = std::move(type.data_.users);
  type.data_ = std::move(data);
  join_parts(type);
  --undefined;
}

void TypeGraph::prepare(TypeData& data) {
  adopt_native(data);
  if (data.label.empty()) data.label = data.native != nullptr ? label_of(data.name) : data.name;
  check_evolution(data);
  for_each_part(data, [this](const Type& part) { adopt(part); });
  if (data.evolution.earlier != nullptr) adopt(*data.evolution.earlier);
  data.graph = this;
}

void TypeGraph::adopt(const Type& part) {
  const TypeGraph& owner = *internals(part).graph;
  if (&owner == this) return;
  const std::shared_ptr<const TypeGraph> kept(part.share(), &owner);
  if (std::ranges::find(used_, kept) != used_.end()) return;
  if (owner.uses(*this)) {
    raise(ErrorCode::invalid_argument,
          {"cannot use ", part.name(), ": its schema already uses the types of this one"});
  }
  used_.push_back(kept);
}

void TypeGraph::join_parts(Type& type) {
  for_each_part(type.data_, [&](const Type& part) {
    // NOLINTNEXTLINE(*-const-cast): it is one of `types`
    if (part.data_.graph == this) const_cast<Type&>(part).data_.users.push_back(&type);
  });
  settle(type);
}

void TypeGraph::settle(Type& type) {
  std::vector<Type*> waiting;
  const auto update = [&waiting](Type& one) {
    TypeData& data = one.data_;
    const Traits before = std::exchange(data.traits, traits_of(data));
    data.ops = ops_for(one);
    if (data.traits != before) waiting.insert(waiting.end(), data.users.begin(), data.users.end());
  };
  update(type);
  while (!waiting.empty()) {
    Type& user = *waiting.back();
    waiting.pop_back();
    update(user);
  }
}

bool TypeGraph::uses(const TypeGraph& other) const {
  std::set<const TypeGraph*> met;
  for (std::vector waiting{this}; !waiting.empty() && !met.contains(&other);) {
    const TypeGraph& graph = *waiting.back();
    waiting.pop_back();
    for (const auto& used : graph.used_) {
      if (met.insert(used.get()).second) waiting.push_back(used.get());
    }
  }
  return met.contains(&other);
}

bool any_type_in(const Type& whole, FunctionRef<bool(const Type&)> test) {
  std::set<const Type*> met{&whole};
  for (std::vector<const Type*> waiting{&whole}; !waiting.empty();) {
    const Type& type = *waiting.back();
    waiting.pop_back();
    if (test(type)) return true;
    for_each_part(internals(type), [&](const Type& part) {
      if (met.insert(&part).second) waiting.push_back(&part);
    });
  }
  return false;
}

}  // namespace tarn::detail
