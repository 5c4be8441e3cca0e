#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/inspect/json.hpp>
#include <tarn/reflect/registry.hpp>

namespace tarn::detail::inspect {

/// Each shows what those before it do.
enum class Shown : std::uint8_t { names, values, links };

/// Writes live entities. It is good until the ledger next changes.
class EntityWriter {
 public:
  /// Of one entity's children, and of its links of one relation in one direction.
  static constexpr std::size_t most_listed = 100;

  explicit EntityWriter(const Ledger& ledger) : ledger_(&ledger), types_(by_id::types(ledger)) {}

  void put_entity(JsonObject& json, Entity entity, Shown shown) const;
  /// The entity must have it.
  void put_component(JsonObject& json, Entity entity, ComponentId id, Shown shown) const;

 private:
  [[nodiscard]] std::string_view label_of(Entity entity) const;
  void put_links(JsonObject& json, Entity entity) const;

  const Ledger* ledger_;
  std::vector<TypeInfo> types_;  // by id
};

}  // namespace tarn::detail::inspect
