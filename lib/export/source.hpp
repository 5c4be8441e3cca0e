#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail::table {

/// Where one column of a table comes from.
struct Source {
  enum class Role : std::uint8_t {
    plain,
    pooled,
    link,   ///< of an exclusive relation
    links,  ///< of any other
  };
  /// `target` is null unless the value is a link's.
  using Visit = FunctionRef<void(const void* value, Entity target)>;

  std::string name;
  /// Null if it is not described.
  const Type* type;
  Role role;
  /// Visits what the entity in that row has: nothing, one value, or its links.
  std::function<void(std::size_t row, Entity entity, Visit visit)> read;
};

}  // namespace tarn::detail::table
