#pragma once

#include <typeinfo>

namespace tarn::detail {

/// A reference that keeps the shared library at `address` loaded, or null if it needs none.
[[nodiscard]] void* open_module_at(const void* address) noexcept;
void close_module(void* handle) noexcept;

/// Whether two modules mean one type, even if each has hidden its own copy.
[[nodiscard]] bool same_across_modules(const std::type_info& a, const std::type_info& b) noexcept;

}  // namespace tarn::detail
