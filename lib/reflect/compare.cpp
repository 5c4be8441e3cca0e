// When two values are equal or in order, and when two types are laid out alike.
#include <algorithm>
#include <cstring>
#include <limits>
#include <string>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/core/error.hpp>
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

/// Calls `fn(type, x, y)` on the parts of two values in step, until it finds a difference. Of two
/// values that are not of one size or alternative, the lesser is found without it.
template <class Fn>
std::strong_ordering compare_parts(const Type& type, const void* a, const void* b, const Fn& fn) {
  std::strong_ordering order = std::strong_ordering::equal;
  const auto differ = [&](const Type& part, const void* x, const void* y) {
    return std::is_neq(order = fn(part, x, y));
  };
  if (type.kind() == Kind::structure) {
    for (const Field& field : type.fields()) {
      if (differ(*field.type, field.in(a), field.in(b))) break;
    }
    return order;
  }
  if (type.kind() == Kind::stand_in) {
    return fn(type.element(), stand_in_for(type, a).get(), stand_in_for(type, b).get());
  }
  if (type.kind() == Kind::variant) {
    const Field* held = type.held(a);
    if (held != type.held(b) || held == nullptr)
      return std::compare_three_way()(held, type.held(b));
    return fn(*held->type, type.data(a), type.data(b));
  }
  const std::size_t count = type.count(a);
  if (count != type.count(b)) return count <=> type.count(b);
  if (is_keyed(type.kind())) {
    const std::vector<MapEntry> x = type.entries(a);
    const std::vector<MapEntry> y = type.entries(b);
    for (std::size_t at = 0; at < count && !differ(type.key(), x[at].key, y[at].key); ++at) {
      if (x[at].value != nullptr && differ(type.element(), x[at].value, y[at].value)) break;
    }
    return order;
  }
  const auto* x = static_cast<const std::byte*>(type.data(a));
  const auto* y = static_cast<const std::byte*>(type.data(b));
  for (std::size_t at = 0, stride = type.element().size(); at < count; ++at) {
    if (differ(type.element(), x + (at * stride), y + (at * stride))) break;
  }
  return order;
}

bool goes_by_bytes(const TypeData& type, Equality rule) noexcept {
  return type.kind <= Kind::enumeration || type.kind == Kind::opaque ||
         (rule == Equality::pooled && !type.complete);
}

bool equal_by(Equality rule, const Type& type, const void* a, const void* b) {
  const TypeData& data = internals(type);
  if (data.functions.equal && (rule == Equality::pooled || type.kind() == Kind::opaque)) {
    return data.functions.equal(a, b);
  }
  if (type.kind() == Kind::string) return string_at(a) == string_at(b);
  if (goes_by_bytes(data, rule)) return std::memcmp(a, b, type.size()) == 0;
  return std::is_eq(compare_parts(type, a, b, [rule](const Type& part, auto* x, auto* y) {
    return equal_by(rule, part, x, y) <=> true;
  }));
}

void hash_into(Hasher& hasher, Equality rule, const Type& type, const void* value) {
  const TypeData& data = internals(type);
  if (data.functions.hash && (rule == Equality::pooled || type.kind() == Kind::opaque)) {
    hasher.add(data.functions.hash(value));
  } else if (type.kind() == Kind::string) {
    hasher.add(string_at(value).size());
    hasher.add_bytes(string_at(value).data(), string_at(value).size());
  } else if (goes_by_bytes(data, rule)) {
    hasher.add_bytes(value, type.size());
  } else {
    if (is_sequence(type.kind()) || is_keyed(type.kind())) hasher.add(type.count(value));
    if (const Field* held = type.kind() == Kind::variant ? type.held(value) : nullptr) {
      hasher.add(static_cast<std::uint64_t>(held - data.fields.data()));
    }
    any_part(type, value, [&](const Type& part, const void* at) {
      return hash_into(hasher, rule, part, at), false;
    });
  }
}

std::uint32_t hash_by(Equality rule, const Type& type, const void* value) {
  Hasher hasher;
  hash_into(hasher, rule, type, value);
  return hasher.result();
}

/// A float's bits as an integer that has its order, with the NaNs at the ends.
template <class Signed>
Signed ordinal_of(const void* value) noexcept {
  Signed bits = 0;
  std::memcpy(&bits, value, sizeof bits);
  return bits < 0 ? bits ^ std::numeric_limits<Signed>::max() : bits;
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
         x.complete == y.complete && x.unit == y.unit && x.flags == y.flags && x.boxed == y.boxed &&
         x.evolution.version == y.evolution.version && Abilities(x.traits) == Abilities(y.traits) &&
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
    std::size_t next = waiting.size();
    for_each_part(internals(*x), [&](const Type& part) { waiting.emplace_back(&part, nullptr); });
    for_each_part(internals(*y), [&](const Type& part) { waiting[next++].second = &part; });
  }
  return true;
}

bool same_pooled_value(const Type& type, const void* a, const void* b) {
  return equal_by(Equality::pooled, type, a, b);
}

std::uint32_t hash_pooled_value(const Type& type, const void* value) {
  return hash_by(Equality::pooled, type, value);
}

std::uint32_t hash_described(const Type& type, const void* value) {
  return hash_by(Equality::described, type, value);
}

void check_can_compare(const Type& type) {
  if (!internals(type).traits.no_compare) return;
  raise(ErrorCode::invalid_argument,
        {"cannot tell when two values of ", type.name(),
         " are equal, as its fields may not be all of it; give it an operator== and a std::hash"});
}

std::strong_ordering order_of(const Type& type, const void* a, const void* b) {
  const Kind kind = type.kind() == Kind::enumeration ? type.element().kind() : type.kind();
  if (kind >= Kind::int8 && kind <= Kind::int64) {
    return static_cast<std::int64_t>(whole_at(type, a)) <=>
           static_cast<std::int64_t>(whole_at(type, b));
  }
  if (kind <= Kind::uint64) return whole_at(type, a) <=> whole_at(type, b);
  if (kind == Kind::float32) return ordinal_of<std::int32_t>(a) <=> ordinal_of<std::int32_t>(b);
  if (kind == Kind::float64) return ordinal_of<std::int64_t>(a) <=> ordinal_of<std::int64_t>(b);
  if (kind == Kind::string) return string_at(a) <=> string_at(b);
  if (kind == Kind::entity)
    return *static_cast<const Entity*>(a) <=> *static_cast<const Entity*>(b);
  if (kind == Kind::opaque) return std::memcmp(a, b, type.size()) <=> 0;
  return compare_parts(type, a, b, order_of);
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
