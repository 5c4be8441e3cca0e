// Values in the binary format: their parts one after another, with no names and no padding.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/io/output.hpp>
#include <tarn/io/shapes.hpp>

namespace tarn::detail::io {

/// What some values take, in a file and from its reader.
struct Extent {
  std::size_t bytes = 0;     ///< packed
  std::uint64_t memory = 0;  ///< no less than a reader claims for what they own
  std::size_t depth = 0;

  /// Adds a value. It goes no deeper than `most_depth`, and returns whether that was enough.
  [[nodiscard]] bool add(const Shape& shape, const void* value, std::size_t most_depth);
};

/// The value must have been measured, so that it is known not to overflow the stack.
void pack(Output& out, const Shape& shape, const void* value);
void put_count(Output& out, std::uint64_t count);

/// Of the alternative that a variant holds. It throws if there is none.
[[nodiscard]] std::size_t index_held(const Type& type, const void* variant);

}  // namespace tarn::detail::io
