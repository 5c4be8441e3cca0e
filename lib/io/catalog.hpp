// The types of a ledger that a file can name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/fwd.hpp>
#include <tarn/io/json_document.hpp>
#include <tarn/reflect/builtins.hpp>
#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/world.hpp>

#include "contents.hpp"

namespace tarn::detail::io {

[[nodiscard]] std::string_view to_string(TypeRole role) noexcept;

/// One type in one role. It need not have been used in that role yet.
struct KnownType {
  std::string name;
  TypeRole role = TypeRole::component;
  const Type* type = nullptr;      ///< null if nothing describes it
  const Column* column = nullptr;  ///< null if it is not registered
  const Builtin* builtin = nullptr;
};

[[nodiscard]] KnownType known_type_of(const Column& column);
/// Those that are described. A built-in one is there under its short name too, unless that is
/// taken.
[[nodiscard]] std::vector<KnownType> known_types(const World& world, TypeRole role);

/// The one that has this name, or else had it. Null if there is none. Where a person has `typed`
/// it, the letter case may differ.
[[nodiscard]] const KnownType* find_type(const std::vector<KnownType>& known, std::string_view name,
                                         std::optional<JsonValue> typed = std::nullopt);

/// Those that are not built in, in all roles together.
[[nodiscard]] std::vector<KnownType> program_types(const World& world);
/// Whether it has this name, or had it.
[[nodiscard]] bool answers_to(const KnownType& known, std::string_view name);

inline constexpr std::string_view unknown_type = "the ledger has no described type of that name";

/// Why no run-time type can be registered under a name that `known_types` lacks, or nothing.
[[nodiscard]] std::string_view why_name_is_taken(const World& world, std::string_view name,
                                                 TypeRole role);
/// The warning for a type that is not loaded.
[[nodiscard]] std::string skipped(TypeRole role, std::string_view name, std::string_view why);

/// Registers a component or a relation if need be.
Column& column_of(Ledger& ledger, const KnownType& known);

}  // namespace tarn::detail::io
