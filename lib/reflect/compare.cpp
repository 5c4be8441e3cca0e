// When two values are equal, and when two types are laid out alike.
#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/core/hash.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

/// A description may omit a member, so pools go by the fields only where those are complete.
enum class Equality : std::uint8_t { described, pooled };

const std::string& string_at(const void* value) noexcept {
  return *static_cast<const std::string*>(value);
}

bool goes_by_fields(const TypeData& type, Equality rule) noexcept {
  return type.kind == Kind::structure && (rule == Equality::described || type.complete);
}

bool equal_by(Equality rule, const Type& type, const void* a, const void* b) {
  const TypeData& data = internals(type);
  if (data.functions.equal && (rule == Equality::pooled || type.kind() == Kind::opaque)) {
    return data.functions.equal(a, b);
  }
  if (type.kind() == Kind::string) return string_at(a) == string_at(b);
  if (goes_by_fields(data, rule)) {
    return std::ranges::all_of(data.fields, [&](const Field& field) {
      return equal_by(rule, *field.type, field.in(a), field.in(b));
    });
  }
  if (!is_sequence(type.kind())) return std::memcmp(a, b, type.size()) == 0;

  const std::size_t count = type.count(a);
  if (count != type.count(b)) return false;
  const auto* first_a = static_cast<const std::byte*>(type.data(a));
  const auto* first_b = static_cast<const std::byte*>(type.data(b));
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t offset = index * data.element->size();
    if (!equal_by(rule, *data.element, first_a + offset, first_b + offset)) return false;
  }
  return true;
}

void hash_into(Hasher& hasher, const Type& type, const void* value) {
  const TypeData& data = internals(type);
  if (data.functions.hash) {
    hasher.add(data.functions.hash(value));
  } else if (type.kind() == Kind::string) {
    hasher.add(string_at(value).size());
    hasher.add_bytes(string_at(value).data(), string_at(value).size());
  } else if (goes_by_fields(data, Equality::pooled)) {
    for (const Field& field : data.fields) hash_into(hasher, *field.type, field.in(value));
  } else if (is_sequence(type.kind())) {
    hasher.add(type.count(value));
    for_each_element(type, value, [&](const void* at) { hash_into(hasher, *data.element, at); });
  } else {
    hasher.add_bytes(value, type.size());
  }
}

/// Apart from the types of their parts.
bool same_node(const TypeData& x, const TypeData& y) noexcept {
  const bool same_native = x.native != nullptr && y.native != nullptr
                               ? same_type(*x.native->key, *y.native->key)
                               : x.native == y.native;
  const auto same_place = [](const Field& p, const Field& q) {
    return p.name == q.name && p.offset == q.offset;
  };
  return same_native && x.kind == y.kind && x.size == y.size && x.alignment == y.alignment &&
         x.length == y.length && x.enumerators == y.enumerators && x.plain == y.plain &&
         x.complete == y.complete && x.traits == y.traits &&
         !x.functions.equal == !y.functions.equal &&
         std::ranges::equal(x.fields, y.fields, same_place);
}

}  // namespace

bool alike_throughout(const Type& a, const Type& b,
                      FunctionRef<bool(const TypeData&, const TypeData&)> alike) {
  if (&a == &b) return true;
  boost::unordered_flat_set<std::pair<const Type*, const Type*>> met;
  for (std::vector waiting{std::pair(&a, &b)}; !waiting.empty();) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    if (x == y || !met.emplace(x, y).second) continue;
    if (!alike(internals(*x), internals(*y))) return false;
    if (internals(*x).element != nullptr) waiting.emplace_back(&x->element(), &y->element());
    for (std::size_t at = 0; at < x->fields().size(); ++at) {
      waiting.emplace_back(x->fields()[at].type, y->fields()[at].type);
    }
  }
  return true;
}

bool same_pooled_value(const Type& type, const void* a, const void* b) {
  return equal_by(Equality::pooled, type, a, b);
}

std::uint32_t hash_pooled_value(const Type& type, const void* value) {
  Hasher hasher;
  hash_into(hasher, type, value);
  return hasher.result();
}

}  // namespace detail

bool Type::equal(const void* a, const void* b) const {
  return detail::equal_by(detail::Equality::described, *this, a, b);
}

bool Type::same_layout(const Description& other) const {
  return detail::alike_throughout(
      *this, static_cast<const Type&>(other),
      [](const auto& x, const auto& y) { return detail::same_node(x, y); });
}

}  // namespace tarn
