// One Arrow array, with its type, in Arrow's own layout.
//
// A batch is a tree of these with a struct at the top. The tree without rows is the table's schema,
// and each batch starts as a copy of it. Rows are only appended, so a finished batch is handed to a
// reader as it is. Offsets have 32 bits: `Appender` keeps a batch small enough for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace tarn::detail::table {

/// Arrow's format strings, for the types whose letter is not enough to know them by.
namespace formats {
inline constexpr std::string_view boolean = "b";
inline constexpr std::string_view text = "u";
inline constexpr std::string_view binary = "z";
inline constexpr std::string_view list = "+l";
inline constexpr std::string_view map = "+m";
inline constexpr std::string_view structure = "+s";
/// In the order of `Kind`, from `int8` to `float64`.
inline constexpr std::string_view numbers = "csilCSILfg";
}  // namespace formats

struct Array {
  enum class Layout : std::uint8_t {
    bits,
    fixed,       ///< `width` bytes each
    bytes,       ///< between two offsets into `data`
    list,        ///< between two offsets into the one child
    structure,   ///< the same row of each child
    dictionary,  ///< `data` has 32-bit rows of the one child, whose values are distinct
  };

  /// What a dictionary has seen. It is needed only while the batch grows.
  struct Codes {
    boost::unordered_flat_map<std::string, std::int32_t> by_value;
    boost::unordered_flat_map<const void*, std::int32_t> by_address;
  };

  Layout layout = Layout::structure;
  std::string format{formats::structure};
  std::string name{};
  std::vector<Array> children{};
  std::size_t width = 0;
  bool nullable = true;
  /// It is text that holds the JSON of values which Arrow has no type for.
  bool holds_json = false;
  /// It is a dictionary of values in pools, so one address always means one value.
  bool reads_pools = false;

  std::size_t length = 0;
  std::size_t null_count = 0;
  std::vector<std::uint8_t> validity{};
  std::vector<std::int32_t> offsets{0};
  std::vector<std::uint8_t> data{};
  Codes codes{};

  /// A scalar: its bytes, or for `bits` one byte.
  void add_scalar(std::string_view bytes);
  /// For a dictionary: the code of that scalar, which it adds to the child if it is new.
  [[nodiscard]] std::int32_t code_for(std::string_view bytes);
  void add_code(std::int32_t code);
  /// For a list or a struct: what the children have gained becomes the next row.
  void end_row();
  /// Returns how many arrays that touched.
  std::size_t add_null();

  [[nodiscard]] bool is_null(std::size_t row) const noexcept;
  /// What `add_scalar` was given. It is not for a dictionary.
  [[nodiscard]] std::string_view scalar_at(std::size_t row) const noexcept;
  [[nodiscard]] std::size_t code_at(std::size_t row) const noexcept;
  [[nodiscard]] std::size_t offset_at(std::size_t row) const noexcept {
    return static_cast<std::size_t>(offsets[row]);
  }
};

}  // namespace tarn::detail::table
