// Values in the binary format: their parts one after another, with no names and no padding.
#pragma once

#include <cstddef>
#include <string_view>

#include <tarn/io/output.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/io/shapes.hpp>

namespace tarn::detail::io {

[[nodiscard]] std::size_t packed_size(const Shape& shape, const void* value);
void pack(Output& out, const Shape& shape, const void* value);

/// Reads values from the front of some bytes.
class Unpacker {
 public:
  Unpacker(Reading& reading, std::string_view bytes, Where where) noexcept
      : reading_(&reading), rest_(bytes), where_(where) {}

  /// Throws unless there are bytes enough for `count` values, and memory may be taken for them.
  void expect(const Shape& shape, std::size_t count);
  /// Writes over all that is described of `value`.
  void unpack(const Shape& shape, void* value, std::size_t depth = 0);
  /// Throws if any bytes are left.
  void finish() const;

 private:
  std::string_view take(std::size_t size);
  std::size_t take_count();
  bool take_flag();
  void unpack_elements(const Shape& shape, void* sequence, std::size_t depth);

  Reading* reading_;
  std::string_view rest_;
  Where where_;
};

}  // namespace tarn::detail::io
