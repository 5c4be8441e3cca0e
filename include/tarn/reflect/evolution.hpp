#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tarn {

class Type;

/// Of a field or an enumerator.
struct Rename {
  std::string former;
  std::string now;
};

/// What a struct or an enum used to be, so that files from then still load. A C++ type says the
/// same in its `tarn_describe`.
struct Evolution {
  /// Those that it had as a component, a relation, a resource or an alternative of a variant.
  std::vector<std::string> former_names{};
  std::vector<Rename> renames{};
  /// Of an enum: the enumerator that stands in for a name that it lacks.
  std::string fallback{};

  /// Of a struct. A value of a lower version is read as the struct `earlier`, which may have an
  /// earlier one itself, and then passed to `upgrade`, which writes over a default `value`.
  std::uint32_t version = 1;
  const Type* earlier = nullptr;
  std::function<void(void* earlier, void* value)> upgrade{};
};

}  // namespace tarn
