// A type as files see it: its kinds, names and order, without sizes or offsets.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include <tarn/reflect/type.hpp>

namespace tarn::detail::io {

/// Whether both are written in the same way. The names of structs and enums do not count.
[[nodiscard]] bool same_shape(const Type& a, const Type& b);

/// Why a file could not give values of this type back, or nothing if it could.
[[nodiscard]] std::string_view why_unsavable(const Type& type);

/// A struct without fields, of which there is nothing to write.
[[nodiscard]] inline bool is_blank(const Type& type) noexcept {
  return type.kind() == Kind::structure && type.fields().empty();
}

/// What the binary format needs to know of a type, worked out once.
struct Shape {
  const Type* type = nullptr;
  /// A value in memory is its packed form, and any bytes are a value.
  bool flat = false;
  /// No more than the packed size of any value.
  std::size_t least_bytes = 0;
  /// The size of a value, or more: a run-time struct without fields has none, yet takes time.
  std::size_t weight = 1;
  /// One for each field, or the element.
  std::vector<const Shape*> parts{};
};

class Shapes {
 public:
  /// It lasts as long as this.
  const Shape& of(const Type& type);

 private:
  /// A vector's shape does not depend on its element's, which therefore waits. So this ends for a
  /// type that contains itself, and goes only as deep as one value does.
  const Shape& work_out(const Type& type);

  std::map<const Type*, Shape> known_;
  std::vector<const Type*> waiting_;
};

}  // namespace tarn::detail::io
