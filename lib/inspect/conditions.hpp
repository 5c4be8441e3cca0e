// What a query can ask of one entity. All of these see disabled entities and components, prefabs
// and inherited values. One that cannot be asked throws `ErrorCode::invalid_argument`.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/inspect/names.hpp>

namespace tarn::detail::inspect {

/// Good until the ledger next changes.
using Condition = std::function<bool(Entity)>;

enum class Comparison : std::uint8_t {
  equal,
  unequal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  contains,
};

/// It has the component, or a link of the relation.
[[nodiscard]] Condition has_type(const Ledger& ledger, const NamedType& type);

/// The part of its component at `path` compares so with `operand`, which is read as that part's
/// type. In a sequence any element will do, unless the path gives a number. For a relation, the
/// target of any link is compared.
[[nodiscard]] Condition compares(const Ledger& ledger, const NamedType& type,
                                 std::span<const std::string> path, Comparison comparison,
                                 std::string_view operand);

/// A string or an enum in any of its components contains `text`, in any ASCII letter case.
[[nodiscard]] Condition mentions(const Ledger& ledger, const TypeNames& names,
                                 std::string_view text);

}  // namespace tarn::detail::inspect
