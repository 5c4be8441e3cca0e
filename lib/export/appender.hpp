// Copies values into the arrays that `empty_batch` has laid out for their types.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "array.hpp"
#include "source.hpp"

namespace tarn::detail::table {

/// Fills one batch, and weighs it: each byte of text and each element counts for at least 1, so no
/// offset is larger than the weight. A batch of less than `heaviest_batch` can take any row that is
/// not refused, and still have offsets below 2^31.
class Appender {
 public:
  static constexpr std::size_t heaviest_row = std::size_t{1} << 30U;
  static constexpr std::size_t heaviest_batch = heaviest_row - 1;

  Appender(Array& batch, std::set<std::string>& warnings) noexcept
      : batch_(&batch), warnings_(&warnings) {}

  /// If it throws, the batch is of no use.
  void add_row(std::span<const Source> sources, std::size_t row, Entity entity);
  [[nodiscard]] std::size_t weight() const noexcept { return weight_; }

 private:
  void add_cell(Array& column, std::size_t row);
  void add_link(Array& array, const void* value, Entity target);
  void add_value(Array& array, const Type& type, const void* value);
  void add_optional(Array& array, const Type& type, const void* value);
  void add_elements(Array& list, const Type& type, const void* value);
  void add_entries(Array& list, const Type& type, const void* value);
  void add_alternative(Array& array, const Type& type, const void* value);
  void add_scalar(Array& array, const Type& type, const void* value);
  void add_bytes(Array& array, std::string_view bytes);
  void add_null(Array& array) { charge(array.add_null() * sizeof(std::int64_t)); }

  /// It lasts until the next call.
  [[nodiscard]] std::string_view bytes_of(const Type& type, const void* value);
  [[nodiscard]] std::string_view as_utf8(std::string_view text);
  void weigh_for_json(const Type& type, const void* value, std::size_t depth);

  void charge(std::size_t weight);
  void warn(std::string_view cause);
  [[noreturn]] void refuse(std::string_view cause) const;

  Array* batch_;
  std::set<std::string>* warnings_;
  std::size_t weight_ = 0;
  std::size_t row_weight_ = 0;
  const Source* source_ = nullptr;
  Entity entity_;
  std::string scratch_;
};

}  // namespace tarn::detail::table
