#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/schema.hpp>

#include "cells.hpp"
#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

template <class Fn>
void for_each_part(const TypeData& type, const Fn& fn) {
  if (type.element != nullptr) fn(*type.element);
  for (const Field& field : type.fields) fn(*field.type);
}

Traits traits_of(const TypeData& type) noexcept {
  Traits traits{.entities = type.kind == Kind::entity};
  for_each_part(type, [&traits](const Type& part) {
    const Traits& inner = internals(part).traits;
    traits.entities |= inner.entities;
    traits.no_construct |= inner.no_construct;
    traits.no_copy |= inner.no_copy;
    traits.no_move |= inner.no_move;
    traits.no_compare |= inner.no_compare;
  });
  if (type.kind == Kind::vector || type.kind == Kind::optional) traits.no_construct = false;

  const ValueFunctions& given = type.functions;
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

std::string sequence_name(Kind kind, const Type& element) {
  return std::string(to_string(kind)) + '<' + element.name() + '>';
}

void check_defined(const Type& element) {
  if (has_size(element)) return;
  raise(ErrorCode::invalid_argument,
        {element.name(), " is not defined yet, so only a vector can hold it"});
}

template <class T>
TypeData scalar_data(Kind kind) {
  return {.kind = kind,
          .name = std::string(to_string(kind)),
          .size = sizeof(T),
          .alignment = alignof(T),
          .plain = kind != Kind::string,
          .zeroed = kind < Kind::string};
}

std::shared_ptr<const TypeGraph> make_scalars() {
  auto graph = std::make_shared<TypeGraph>();
  int kind = 0;
  [&]<class... Ts>(TypeList<Ts...>) {
    (graph->add(scalar_data<Ts>(static_cast<Kind>(kind++))), ...);
  }(TypeList<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
             std::uint16_t, std::uint32_t, std::uint64_t, float, double, std::string, Entity>{});
  return graph;
}

void check_enumerators(const std::string& type, const Type& integer,
                       const std::vector<Enumerator>& enumerators) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : enumerators) {
    std::int64_t scratch = 0;
    if (integer.size() < sizeof(value)) integer.write(&scratch, value);
    names.push_back(name);
  }
  std::ranges::sort(names);
  if (std::ranges::adjacent_find(names) != names.end() || (!names.empty() && names[0].empty())) {
    raise(ErrorCode::invalid_argument, {"each enumerator of ", type, " needs a name of its own"});
  }
}

}  // namespace

Type& TypeGraph::add(TypeData data) {
  adopt_native(data);
  data.graph = this;
  Type& type = types.emplace_back(std::move(data));
  if (!type.data_.defined) ++undefined;
  join_parts(type);
  return type;
}

void TypeGraph::define(const Type& declared, TypeData data) {
  auto& type = const_cast<Type&>(declared);  // NOLINT(*-const-cast): it is one of `types`
  adopt_native(data);
  data.graph = this;
  data.users = std::move(type.data_.users);
  type.data_ = std::move(data);
  join_parts(type);
  --undefined;
}

void TypeGraph::adopt(const Type& part) {
  const TypeGraph& owner = *internals(part).graph;
  if (&owner == this || uses(owner)) return;
  if (owner.uses(*this)) {
    raise(ErrorCode::invalid_argument,
          {"cannot use ", part.name(), ": its schema already uses the types of this one"});
  }
  used_.emplace_back(part.share(), &owner);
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

bool TypeGraph::uses(const TypeGraph& other) const noexcept {
  return std::ranges::any_of(
      used_, [&other](const auto& used) { return used.get() == &other || used->uses(other); });
}

}  // namespace detail

Schema::Schema() : graph_(std::make_shared<detail::TypeGraph>()) {}

const Type& Schema::scalar(Kind kind) {
  static const std::shared_ptr<const detail::TypeGraph> scalars = detail::make_scalars();
  if (kind > Kind::entity) {
    detail::raise(ErrorCode::invalid_argument, {"the kind ", to_string(kind), " is no scalar"});
  }
  return scalars->types[static_cast<std::size_t>(kind)];
}

const Type& Schema::enumeration(std::string name, Kind integer,
                                std::vector<Enumerator> enumerators) {
  if (!is_integer(integer)) {
    detail::raise(ErrorCode::invalid_argument,
                  {"the enum ", name, " cannot be stored as ", to_string(integer)});
  }
  const Type& stored = scalar(integer);
  detail::check_enumerators(name, stored, enumerators);
  graph_->adopt(stored);
  return graph_->add({.kind = Kind::enumeration,
                      .name = std::move(name),
                      .size = stored.size(),
                      .alignment = stored.alignment(),
                      .element = &stored,
                      .enumerators = std::move(enumerators),
                      .plain = true,
                      .zeroed = true});
}

const Type& Schema::array(const Type& element, std::size_t length) {
  detail::check_defined(element);
  graph_->adopt(element);
  const std::string name = "array<" + element.name() + ", " + std::to_string(length) + '>';
  return graph_->add({.kind = Kind::array,
                      .name = name,
                      .size = detail::checked_size(element.size(), length, name),
                      .alignment = element.alignment(),
                      .element = &element,
                      .length = length,
                      .plain = element.is_plain(),
                      .zeroed = detail::internals(element).zeroed});
}

const Type& Schema::vector(const Type& element) {
  graph_->adopt(element);
  return graph_->add({.kind = Kind::vector,
                      .name = detail::sequence_name(Kind::vector, element),
                      .size = sizeof(detail::Cells),
                      .alignment = alignof(detail::Cells),
                      .element = &element,
                      .zeroed = true});
}

/// The element, then a byte that says whether it is there.
const Type& Schema::optional(const Type& element) {
  detail::check_defined(element);
  graph_->adopt(element);
  const std::string name = detail::sequence_name(Kind::optional, element);
  return graph_->add({.kind = Kind::optional,
                      .name = name,
                      .size = detail::checked_size(element.size() + element.alignment(), 1, name),
                      .alignment = element.alignment(),
                      .element = &element,
                      .plain = element.is_plain(),
                      .zeroed = true});
}

const Type& Schema::structure(std::string name, Layout layout) {
  detail::TypeData data = detail::lay_out(std::move(name), std::move(layout), nullptr);
  for (const Field& field : data.fields) graph_->adopt(*field.type);
  return graph_->add(std::move(data));
}

const Type& Schema::declare(std::string name) { return declare(std::move(name), nullptr); }

void Schema::define(const Type& declared, Layout layout) {
  const detail::TypeData& known = detail::internals(declared);
  if (known.graph != graph_.get() || known.defined) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot define ", known.name, ": it is defined, or another schema declared it"});
  }
  detail::TypeData data = detail::lay_out(known.name, std::move(layout), known.native);
  for (const Field& field : data.fields) graph_->adopt(*field.type);
  graph_->define(declared, std::move(data));
}

const Type* Schema::find(const detail::TypeKey& key) const noexcept {
  const auto found = std::ranges::find_if(graph_->types, [&key](const Type& type) {
    const detail::NativeType* native = detail::internals(type).native;
    return native != nullptr && native->key == &key;
  });
  return found != graph_->types.end() ? &*found : nullptr;
}

const Type& Schema::declare(std::string name, const detail::NativeType* native) {
  return graph_->add({.name = std::move(name), .native = native, .defined = false});
}

const Type& Schema::sequence(Kind kind, const Type& element, const detail::NativeType& native) {
  graph_->adopt(element);
  return graph_->add({.kind = kind,
                      .name = detail::sequence_name(kind, element),
                      .element = &element,
                      .native = &native});
}

}  // namespace tarn
