// A type as files see it: its kinds, names and order, without sizes or offsets.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::io {

/// Whether both are written in the same way. The names of structs and enums do not count.
[[nodiscard]] bool same_shape(const Type& a, const Type& b);

/// Why a file could not give values of this type back, or nothing if it could.
[[nodiscard]] std::string_view why_unsavable(const Type& type);
/// The same, and also why a file would lose part of them.
[[nodiscard]] std::string why_not_whole(const Type& type);

/// A struct without fields, of which there is nothing to write.
[[nodiscard]] inline bool is_blank(const Type& type) noexcept {
  return as_written(type).kind() == Kind::structure && as_written(type).fields().empty();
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
  /// How many parts one value has, without what its containers hold.
  std::size_t leaves = 1;
  /// How deep the least value nests.
  std::size_t height = 0;
  /// One for each field or alternative, or the key and the element.
  std::vector<const Shape*> parts{};
};

class Shapes {
 public:
  /// It lasts as long as this.
  const Shape& of(const Type& type);

 private:
  /// A container's shape does not depend on its parts', which therefore wait. So this ends for a
  /// type that contains itself, and goes only as deep as one value does.
  const Shape& work_out(const Type& type);

  std::map<const Type*, Shape> known_;
  std::vector<const Type*> waiting_;
};

}  // namespace tarn::detail::io
