#include "conditions.hpp"

#include <algorithm>
#include <compare>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <tarn/inspect/ids.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/relations.hpp>
#include <tarn/reflect/schema.hpp>

#include "parts.hpp"

namespace tarn::detail::inspect {
namespace {

using ValueTest = std::function<bool(const void* value)>;

bool holds(Comparison comparison, std::partial_ordering order) noexcept {
  switch (comparison) {
    case Comparison::less:
      return std::is_lt(order);
    case Comparison::less_or_equal:
      return std::is_lteq(order);
    case Comparison::greater:
      return std::is_gt(order);
    case Comparison::greater_or_equal:
      return std::is_gteq(order);
    default:
      return std::is_eq(order) == (comparison == Comparison::equal);
  }
}

/// As numbers, so 0.0 equals -0.0; but a NaN equals any other, so that it can be found.
std::partial_ordering compare_scalars(const Type& type, const void* a, const void* b) {
  if (type.kind() == Kind::string) return string_at(a) <=> string_at(b);
  if (type.kind() == Kind::enumeration) return compare_scalars(type.element(), a, b);
  const auto x = type.read(a);
  const auto y = type.read(b);
  // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself
  const auto is_nan = [](const auto& number) { return std::is_neq(number <=> number); };
  return is_nan(x) && is_nan(y) ? std::partial_ordering::equivalent : x <=> y;
}

/// Through the reader of saves, which takes any scalar in quotes.
Value operand_as(const Type& type, std::string_view operand) {
  Value value(type);
  const auto quote = [operand](io::Output& out) { io::put_string(out, operand); };
  try {
    from_json(value.ref(), io::Output::gather(quote), {.name = "operand"});
  } catch (const Error& error) {
    const std::string cause = io::cause_of(error);
    raise(ErrorCode::invalid_argument, {cause.substr(cause.find(' ') + 1)});  // without its place
  }
  return value;
}

bool contains_text(std::string_view text, std::string_view wanted) noexcept {
  const auto same = [](char a, char b) {
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
  };
  return wanted.empty() || !std::ranges::search(text, wanted, same).empty();
}

bool has_text(const Type& type, const void* value, std::string_view wanted) {
  if (type.kind() == Kind::string) return contains_text(string_at(value), wanted);
  if (type.kind() == Kind::enumeration) {
    const Scalar scalar = type.read(value);
    const auto* name = std::get_if<std::string>(&scalar);
    return name != nullptr && contains_text(*name, wanted);
  }
  return any_part(type, value, [wanted](const Type& part, const void* at) {
    return has_text(part, at, wanted);
  });
}

bool can_have_text(const Type& whole) {
  return any_type_in(whole, [](const Type& type) {
    return type.kind() == Kind::string || type.kind() == Kind::enumeration;
  });
}

std::string field_names(const Type& type) {
  std::string names;
  for (const Field& field : type.fields()) {
    names.append(names.empty() ? "; it has " : ", ").append(io::in_quotes(field.name));
  }
  return names;
}

ValueTest test_whole(const Type& type, Comparison comparison, std::string_view operand) {
  if (comparison == Comparison::contains) {
    if (!can_have_text(type)) raise(ErrorCode::invalid_argument, {type.name(), " holds no text"});
    return [&type, wanted = std::string(operand)](const void* value) {
      return has_text(type, value, wanted);
    };
  }
  if (type.kind() == Kind::structure || type.kind() == Kind::opaque) {
    raise(ErrorCode::invalid_argument,
          {"name the field of ", type.name(), " to compare", field_names(type)});
  }
  return [&type, comparison, wanted = operand_as(type, operand)](const void* value) {
    return holds(comparison, compare_scalars(type, value, wanted.address()));
  };
}

ValueTest test_part(const Type& type, std::span<const std::string> path, Comparison comparison,
                    std::string_view operand);

/// A step of the path is a key of the map. Without one, any key will do.
ValueTest test_entries(const Type& type, std::span<const std::string> path, Comparison comparison,
                       std::string_view operand) {
  if (path.empty() || type.kind() == Kind::set) {
    return [&type, inner = test_part(type.key(), path, comparison, operand)](const void* value) {
      return std::ranges::any_of(type.entries(value), [&](MapEntry one) { return inner(one.key); });
    };
  }
  return
      [&type, key = operand_as(type.key(), path.front()),
       inner = test_part(type.element(), path.subspan(1), comparison, operand)](const void* value) {
        const MapEntry found = type.find(value, key.address());
        return found.key != nullptr && inner(found.value);
      };
}

/// A step of the path is an alternative. Without one, the name of the one that it holds counts.
ValueTest test_variant(const Type& type, std::span<const std::string> path, Comparison comparison,
                       std::string_view operand) {
  const std::string_view name = path.empty() ? operand : std::string_view(path.front());
  const auto all = type.alternatives();
  const auto found = std::ranges::find(all, name, &Field::name);
  if (found == all.end()) {
    raise(ErrorCode::invalid_argument, {type.name(), " has no alternative ", io::in_quotes(name)});
  }
  if (path.empty()) {
    return [&type, comparison, wanted = &*found](const void* value) {
      return holds(comparison, std::compare_three_way()(type.held(value), wanted));
    };
  }
  return [&type, wanted = &*found,
          inner = test_part(*found->type, path.subspan(1), comparison, operand)](
             const void* value) { return type.held(value) == wanted && inner(type.data(value)); };
}

ValueTest test_part(const Type& type, std::span<const std::string> path, Comparison comparison,
                    std::string_view operand) {
  if (type.kind() == Kind::stand_in) {
    return [&type, inner = test_part(type.element(), path, comparison, operand)](
               const void* value) { return inner(stand_in_for(type, value).get()); };
  }
  if (path.empty() && comparison == Comparison::contains)
    return test_whole(type, comparison, operand);
  if (is_keyed(type.kind())) return test_entries(type, path, comparison, operand);
  if (type.kind() == Kind::variant) return test_variant(type, path, comparison, operand);
  if (is_sequence(type.kind())) {
    const bool is_numbered = !path.empty() && type.kind() != Kind::optional;
    const auto index = is_numbered ? parse_number<std::size_t>(path.front()) : std::nullopt;
    ValueTest test = test_part(type.element(), path.subspan(index ? 1 : 0), comparison, operand);
    return [&type, index, inner = std::move(test)](const void* value) {
      if (!index)
        return any_part(type, value, [&](const Type&, const void* at) { return inner(at); });
      return *index < type.count(value) && inner(ConstValueRef(type, value)[*index].address());
    };
  }
  if (path.empty()) return test_whole(type, comparison, operand);

  const Field* field = type.find_field(path.front());
  if (field == nullptr) {
    raise(ErrorCode::invalid_argument,
          {type.name(), " has no field ", io::in_quotes(path.front()), field_names(type)});
  }
  return [field, inner = test_part(*field->type, path.subspan(1), comparison, operand)](
             const void* value) { return inner(field->in(value)); };
}

bool never(Entity /*entity*/) noexcept { return false; }

/// A run of entities in one pool costs one test.
Condition value_passes(const Ledger& ledger, const NamedType& type, ValueTest test) {
  if (!type.in_use) return never;
  return [&ledger, id = type.id, pooled = type.pooled, passes = std::move(test),
          last = static_cast<const void*>(nullptr), passed = false](Entity entity) mutable {
    const void* value = by_id::try_get(ledger, entity, id);
    if (value == nullptr) return false;
    if (std::exchange(last, value) != value || !pooled) passed = passes(value);
    return passed;
  };
}

Condition target_passes(const Ledger& ledger, const NamedType& relation, ValueTest test) {
  if (!relation.in_use) return never;
  return [&ledger, id = relation.id, passes = std::move(test)](Entity entity) {
    return std::ranges::any_of(by_id::targets(ledger, entity, id),
                               [&passes](Entity target) { return passes(&target); });
  };
}

}  // namespace

Condition has_type(const Ledger& ledger, const NamedType& type) {
  if (!type.in_use) return never;
  return [&ledger, id = type.id, is_relation = type.is_relation](Entity entity) {
    return is_relation ? !by_id::targets(ledger, entity, id).empty()
                       : by_id::has(ledger, entity, id);
  };
}

Condition compares(const Ledger& ledger, const NamedType& type, std::span<const std::string> path,
                   Comparison comparison, std::string_view operand) {
  if (type.is_relation) {
    if (!path.empty() || !parse_entity(operand)) {
      raise(ErrorCode::invalid_argument,
            {"a relation is compared with a target, as in ", type.name, " == 7v0"});
    }
    return target_passes(ledger, type,
                         test_whole(Schema::scalar(Kind::entity), comparison, operand));
  }
  if (type.type == nullptr) {
    raise(ErrorCode::invalid_argument, {type.name, " is not reflected, so it has no fields"});
  }
  // Until its first use, it may be meant as a relation.
  if (!type.in_use && path.empty() && parse_entity(operand)) return never;
  return value_passes(ledger, type, test_part(*type.type, path, comparison, operand));
}

Condition mentions(const Ledger& ledger, const TypeNames& names, std::string_view text) {
  std::vector<Condition> places;
  for (const NamedType& type : names.all()) {
    if (type.is_relation || type.count == 0 || type.type == nullptr) continue;
    if (!can_have_text(*type.type)) continue;
    places.push_back(compares(ledger, type, {}, Comparison::contains, text));
  }
  return [kept = std::move(places)](Entity entity) {
    return std::ranges::any_of(kept, [entity](const Condition& place) { return place(entity); });
  };
}

}  // namespace tarn::detail::inspect
