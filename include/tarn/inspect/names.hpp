// The components and relations of a ledger, as people name them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tarn/fwd.hpp>
#include <tarn/reflect/registry.hpp>

namespace tarn::detail::inspect {

struct NamedType : TypeInfo {
  /// False for a built-in or reflected type that the ledger has not used. It has no `id` yet.
  bool in_use = true;
};

enum class Among : std::uint8_t { components, relations, components_and_relations };

/// A list that is good until the ledger next changes.
class TypeNames {
 public:
  explicit TypeNames(const Ledger& ledger);

  /// Those in use come first, in the order of their ids.
  [[nodiscard]] std::span<const NamedType> all() const noexcept { return types_; }

  /// By its whole name, or else without its namespaces or in another letter case. Throws
  /// `ErrorCode::invalid_argument` if that fits none, or several.
  [[nodiscard]] const NamedType& find(std::string_view name, Among among) const;

 private:
  std::vector<NamedType> types_;
};

/// "Position" for "game::Position".
[[nodiscard]] std::string_view unqualified(std::string_view name) noexcept;

}  // namespace tarn::detail::inspect
