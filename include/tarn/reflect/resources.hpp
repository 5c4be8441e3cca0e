// Resources by name: reflected C++ types, and those made at run time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/modules.hpp>
#include <tarn/fwd.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn {

struct ResourceDescriptor {
  std::string name{};
  const Type* type = nullptr;  ///< if null, `layout` gives it
  Layout layout{};
  bool transient = false;  ///< see `is_transient`
};

struct ResourceInfo {
  std::string name{};
  const Type* type = nullptr;  ///< null for a C++ type that is not reflected
  const void* value = nullptr;
  bool transient = false;
};

namespace by_id {

/// Makes the name known; the ledger has no value yet. The same again does nothing.
void register_resource(Ledger& ledger, ResourceDescriptor descriptor, detail::Caller caller = {});

/// Null unless `set_resource` takes that name.
[[nodiscard]] const Type* resource_type(const Ledger& ledger, std::string_view name) noexcept;
/// Adds or replaces, and returns the stored value.
void* set_resource(Ledger& ledger, std::string_view name, Source value);
bool remove_resource(Ledger& ledger, std::string_view name);

/// Null if there is none.
[[nodiscard]] void* try_get_resource(Ledger& ledger, std::string_view name) noexcept;
[[nodiscard]] const void* try_get_resource(const Ledger& ledger, std::string_view name) noexcept;
/// All that have a value, in the order of their first use.
[[nodiscard]] std::vector<ResourceInfo> resources(const Ledger& ledger);

}  // namespace by_id
}  // namespace tarn
