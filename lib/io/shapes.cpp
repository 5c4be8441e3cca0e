#include <algorithm>
#include <limits>
#include <utility>

#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::io {
namespace {

bool holds_apart(const Type& type) noexcept {
  return type.kind() == Kind::vector || is_keyed(type.kind()) || internals(type).boxed;
}

std::string_view why_part_is_unsavable(const Type& type) {
  const TypeData& data = internals(type);
  if (type.kind() == Kind::opaque && !type.is_plain()) return "no field describes what it owns";
  if (!is_utf8(data.label) || !std::ranges::all_of(data.fields, is_utf8, &Field::name) ||
      !std::ranges::all_of(data.bases, is_utf8) ||
      !std::ranges::all_of(data.enumerators, is_utf8, &Enumerator::name)) {
    return "a name in it is not UTF-8";
  }
  if (type.kind() == Kind::structure || type.kind() == Kind::array) return {};
  bool can_build = true;
  for_each_part(data, [&](const Type& part) { can_build = can_build && part.can_construct(); });
  return can_build ? "" : "an element in it has no default constructor";
}

/// For a type whose every value has all its parts.
void add_up_parts(Shape& shape) {
  const Type& type = *shape.type;
  const std::size_t times = type.kind() == Kind::array ? type.length() : 1;
  std::size_t weight = 0;
  std::size_t leaves = 0;
  bool flat = type.is_plain() && type.kind() != Kind::stand_in;
  for (std::size_t at = 0; at < shape.parts.size(); ++at) {
    const Shape& part = *shape.parts[at];
    flat = flat && part.flat &&
           (type.fields().empty() || type.fields()[at].offset == shape.least_bytes);
    shape.least_bytes += times * part.least_bytes;
    shape.height = std::max(shape.height, part.height);
    weight += times * part.weight;
    leaves += times * part.leaves;
  }
  shape.flat = flat && shape.least_bytes == type.size();
  if (type.kind() != Kind::stand_in) ++shape.height;
  shape.weight = std::clamp<std::size_t>(weight, 1, std::numeric_limits<std::uint32_t>::max());
  shape.leaves = std::clamp<std::size_t>(leaves, 1, shape.weight);
}

}  // namespace

bool same_shape(const Type& a, const Type& b) {
  return alike_throughout(a, b, [](const TypeData& x, const TypeData& y) {
    return x.kind == y.kind && x.length == y.length && x.enumerators == y.enumerators &&
           x.flags == y.flags && x.unit == y.unit && x.boxed == y.boxed && x.bases == y.bases &&
           x.evolution.version == y.evolution.version &&
           (x.kind != Kind::opaque || x.size == y.size) &&
           std::ranges::equal(x.fields, y.fields, {}, &Field::name, &Field::name);
  });
}

std::string_view why_unsavable(const Type& type) {
  if (!type.can_construct() && !Shapes().of(type).flat) return "it has no default constructor";
  if (internals(type).ops.move == nullptr) return "it cannot be moved";

  std::string_view why;
  any_type_in(type,
              [&why](const Type& part) { return !(why = why_part_is_unsavable(part)).empty(); });
  return why;
}

std::string why_not_whole(const Type& type) {
  std::string why(why_unsavable(type));
  any_type_in(type, [&why](const Type& part) {
    const std::string& name = internals(part).omits;
    if (!why.empty() || name.empty()) return !why.empty();
    why =
        internals(part).native == nullptr
            ? name + " has bytes that no field describes; add their fields, or set others_not_saved"
            : name + " has a member that its description leaves out; add it, or mark it with " +
                  "`void tarn_describe(tarn::Describe<" + name + ">& type) { type.not_saved(&" +
                  name + "::member); }`";
    return true;
  });
  return why;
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
  if (type.kind() != Kind::enumeration) {
    for_each_part(internals(type), [&](const Type& part) {
      shape.parts.push_back(holds_apart(type) ? &known_[waiting_.emplace_back(&part)]
                                              : &work_out(part));
    });
  }
  switch (type.kind()) {
    case Kind::boolean:
    case Kind::string:
    case Kind::vector:
    case Kind::optional:
    case Kind::map:
    case Kind::set:
    case Kind::variant:
      shape.least_bytes = 1;
      shape.height = type.kind() > Kind::string ? 1 : 0;
      break;
    case Kind::array:
    case Kind::structure:
    case Kind::stand_in:
      add_up_parts(shape);
      break;
    default:
      shape.least_bytes = type.size();
      shape.flat = true;
  }
  shape.weight = std::max(shape.weight, type.size());
  return shape;
}

}  // namespace tarn::detail::io
