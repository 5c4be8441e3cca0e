#include "shapes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "text.hpp"

namespace tarn::detail::io {

bool same_shape(const Type& a, const Type& b) {
  std::set<std::pair<const Type*, const Type*>> met;
  std::vector<std::pair<const Type*, const Type*>> waiting{{&a, &b}};
  while (!waiting.empty()) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    if (x == y || !met.emplace(x, y).second) continue;
    if (x->kind() != y->kind() || x->length() != y->length() ||
        (x->kind() == Kind::opaque && x->size() != y->size()) ||
        !std::ranges::equal(x->enumerators(), y->enumerators()) ||
        !std::ranges::equal(x->fields(), y->fields(), {}, &Field::name, &Field::name)) {
      return false;
    }
    if (is_sequence(x->kind()) || x->kind() == Kind::enumeration) {
      waiting.emplace_back(&x->element(), &y->element());
    }
    for (std::size_t at = 0; at < x->fields().size(); ++at) {
      waiting.emplace_back(x->fields()[at].type, y->fields()[at].type);
    }
  }
  return true;
}

std::string_view why_unsavable(const Type& type) {
  if (!type.can_construct() && !Shapes().of(type).flat) return "it has no default constructor";
  if (internals(type).ops.move == nullptr) return "it cannot be moved";

  std::set<const Type*> met{&type};
  for (std::vector<const Type*> waiting{&type}; !waiting.empty();) {
    const Type& part = *waiting.back();
    waiting.pop_back();
    const auto meet = [&](const Type& next) {
      if (met.insert(&next).second) waiting.push_back(&next);
    };
    if (part.kind() == Kind::opaque && !part.is_plain()) return "no field describes what it owns";
    if (!is_utf8(part.name()) || !std::ranges::all_of(part.fields(), is_utf8, &Field::name) ||
        !std::ranges::all_of(part.enumerators(), is_utf8, &Enumerator::name)) {
      return "a name in it is not UTF-8";
    }
    for (const Field& field : part.fields()) meet(*field.type);
    if (!is_sequence(part.kind())) continue;
    if (part.kind() != Kind::array && !part.element().can_construct()) {
      return "an element in it has no default constructor";
    }
    meet(part.element());
  }
  return {};
}

const Shape& Shapes::of(const Type& type) {
  // A type that is met again before it is finished holds a vector, so it is rightly not flat.
  const auto [place, fresh] = known_.try_emplace(&type, Shape{.type = &type});
  Shape& shape = place->second;
  if (!fresh) return shape;

  if (is_sequence(type.kind())) shape.parts.push_back(&of(type.element()));
  switch (type.kind()) {
    case Kind::boolean:
    case Kind::string:
    case Kind::vector:
    case Kind::optional:
      shape.least_bytes = 1;
      break;
    case Kind::array:
      shape.least_bytes = type.length() * shape.parts[0]->least_bytes;
      shape.flat = shape.parts[0]->flat;
      break;
    case Kind::structure: {
      bool flat = type.is_plain();
      for (const Field& field : type.fields()) {
        const Shape& part = *shape.parts.emplace_back(&of(*field.type));
        flat = flat && part.flat && field.offset == shape.least_bytes;
        shape.least_bytes += part.least_bytes;
      }
      shape.flat = flat && shape.least_bytes == type.size();
      break;
    }
    default:
      shape.least_bytes = type.size();
      shape.flat = true;
  }

  std::size_t inside = 0;
  for (const Shape* part : shape.parts) inside += part->weight;
  if (type.kind() != Kind::structure) inside *= type.length();
  shape.weight = std::clamp<std::size_t>(std::max(inside, type.size()), 1, std::size_t{1} << 32U);
  return shape;
}

}  // namespace tarn::detail::io
