// Ids as they stand in a query or a URL.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::detail::inspect {

/// Decimal digits and nothing else.
template <std::unsigned_integral Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) noexcept {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// "7v2". An index alone is no id: it could reach a later entity in that slot.
[[nodiscard]] std::optional<Entity> parse_entity(std::string_view text) noexcept;

/// "3p12": the index and the serial number, without the `#` that would end a URL.
[[nodiscard]] std::string pool_name(PoolId id);
[[nodiscard]] std::optional<PoolId> parse_pool(std::string_view text) noexcept;

}  // namespace tarn::detail::inspect
