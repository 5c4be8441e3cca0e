#include <cstdint>

#include <tarn/inspect/ids.hpp>

namespace tarn::detail::inspect {
namespace {

template <class Id>
std::optional<Id> parse_id(std::string_view text, char separator) noexcept {
  const std::size_t middle = text.find(separator);
  if (middle == std::string_view::npos) return std::nullopt;
  const auto index = parse_number<std::uint32_t>(text.substr(0, middle));
  const auto version = parse_number<std::uint32_t>(text.substr(middle + 1));
  if (!index || !version) return std::nullopt;
  return Id(*index, *version);
}

}  // namespace

std::optional<Entity> parse_entity(std::string_view text) noexcept {
  return parse_id<Entity>(text, 'v');
}

std::string pool_name(PoolId id) {
  return std::to_string(id.index()) + 'p' + std::to_string(id.serial());
}

std::optional<PoolId> parse_pool(std::string_view text) noexcept {
  return parse_id<PoolId>(text, 'p');
}

}  // namespace tarn::detail::inspect
