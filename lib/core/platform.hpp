#pragma once

namespace tarn::detail {

/// A reference that keeps the shared library at `address` loaded, or null if it needs none.
[[nodiscard]] void* open_module_at(const void* address) noexcept;
void close_module(void* handle) noexcept;

}  // namespace tarn::detail
