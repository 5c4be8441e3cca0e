#include <algorithm>
#include <array>

#include <tarn/core/type_key.hpp>

#include "platform.hpp"

namespace tarn::detail {
namespace {

/// Whether the name is that of a type which no other module can mean.
bool is_private(std::string_view name) noexcept {
  constexpr std::array<std::string_view, 7> marks{
      "{anonymous}", "(anonymous", "`anonymous", "<lambda", "(lambda", "<unnamed", "(unnamed"};
  return std::ranges::any_of(
      marks, [name](auto mark) { return name.find(mark) != std::string_view::npos; });
}

}  // namespace

bool same_type(const TypeKey& a, const TypeKey& b) noexcept {
  if (&a == &b) return true;
  if (a.module == b.module || a.hash != b.hash || a.size != b.size) return false;
  // No C++ type has the size 0: such a key is a run-time resource's, and goes by its name alone.
  if (a.size == 0) return a.name == b.name;
  if (is_private(a.name) || is_private(b.name)) return false;
  if (a.rtti != nullptr && b.rtti != nullptr) return same_across_modules(*a.rtti, *b.rtti);
  return a.exact_hash == b.exact_hash;
}

bool may_spell(std::string_view name, const TypeKey& key) noexcept {
  const std::size_t arguments = name.find('<');
  if (arguments == std::string_view::npos) return name == key.name;
  return key.name.starts_with(name.substr(0, arguments + 1));
}

}  // namespace tarn::detail
