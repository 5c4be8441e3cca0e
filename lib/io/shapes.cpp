#include <algorithm>
#include <set>
#include <utility>

#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::io {

bool same_shape(const Type& a, const Type& b) {
  return alike_throughout(a, b, [](const TypeData& x, const TypeData& y) {
    return x.kind == y.kind && x.length == y.length && x.enumerators == y.enumerators &&
           (x.kind != Kind::opaque || x.size == y.size) &&
           std::ranges::equal(x.fields, y.fields, {}, &Field::name, &Field::name);
  });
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
  const Shape& shape = work_out(type);
  while (!waiting_.empty()) {
    const Type& element = *waiting_.back();
    waiting_.pop_back();
    work_out(element);
  }
  return shape;
}

const Shape& Shapes::work_out(const Type& type) {
  Shape& shape = known_[&type];
  if (std::exchange(shape.type, &type) != nullptr) return shape;
  if (type.kind() == Kind::vector) {
    shape.parts.push_back(&known_[waiting_.emplace_back(&type.element())]);
  } else if (is_sequence(type.kind())) {
    shape.parts.push_back(&work_out(type.element()));
  }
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
        const Shape& part = *shape.parts.emplace_back(&work_out(*field.type));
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
