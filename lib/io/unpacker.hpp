#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/io/reading.hpp>

#include "conversion.hpp"
#include "staged_values.hpp"

namespace tarn::detail::io {

/// Reads packed values from the front of some bytes.
class Unpacker {
 public:
  Unpacker(Reading& reading, std::string_view bytes, Where section) noexcept
      : reading_(&reading), rest_(bytes), section_(section) {}

  /// Throws unless there are bytes enough for `count` values, and memory may be taken for them.
  void expect(Conversion& conversion, std::size_t count);
  /// Appends that many values, which must have been expected.
  void unpack_all(Conversion& conversion, StagedValues& values, std::size_t count);
  std::string_view take(std::size_t size);
  std::uint64_t take_number();
  /// A number that `std::size_t` cannot hold becomes its largest, which nothing has as many of.
  std::size_t take_count() {
    return static_cast<std::size_t>(std::min<std::uint64_t>(take_number(), SIZE_MAX));
  }
  bool take_flag();
  [[nodiscard]] std::size_t bytes_left() const noexcept { return rest_.size(); }
  /// Throws if any bytes are left.
  void finish() const;

  /// The section and the field that is being read. It makes this a `Where`.
  std::string operator()() const;

 private:
  /// How many items a value of this list, optional, map or set has.
  std::size_t take_size(const Type& type);
  std::size_t take_alternative(const Type& type);
  void enter();

  /// Writes over all of `value` that the file has.
  void unpack(Conversion& conversion, void* value);
  void unpack_scalar(const Type& type, void* value);
  void unpack_nested(Conversion& conversion, void* value);
  void unpack_fields(Conversion& conversion, void* value);
  void unpack_elements(Conversion& conversion, void* sequence);
  void unpack_entries(Conversion& conversion, void* map);
  void retype(const Conversion& conversion, void* value);
  void skip(const Shape& shape);

  Reading* reading_;
  std::string_view rest_;
  Where section_;
  std::size_t depth_ = 0;
  std::vector<const Field*> path_;  // by depth, up to `depth_`; null where it is in no struct
};

}  // namespace tarn::detail::io
