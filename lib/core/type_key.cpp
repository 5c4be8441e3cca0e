#include <algorithm>
#include <array>

#include <tarn/core/type_key.hpp>

namespace tarn::detail {
namespace {

/// Whether the name is that of a type which no other module can mean.
bool is_private(std::string_view name) noexcept {
  constexpr std::array<std::string_view, 6> marks{"{anonymous}", "(anonymous", "<lambda",
                                                  "(lambda",     "<unnamed",   "(unnamed"};
  return std::ranges::any_of(
      marks, [name](auto mark) { return name.find(mark) != std::string_view::npos; });
}

}  // namespace

bool same_type(const TypeKey& a, const TypeKey& b) noexcept {
  if (&a == &b) return true;
  if (a.module == b.module || a.hash != b.hash || a.size != b.size) return false;
  // No C++ type has the size 0: such a key is a run-time resource's, and goes by its name alone.
  if (a.name != b.name || (a.size != 0 && is_private(a.name))) return false;
  return a.rtti == nullptr || b.rtti == nullptr || *a.rtti == *b.rtti;
}

}  // namespace tarn::detail
