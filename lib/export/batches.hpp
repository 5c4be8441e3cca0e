#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tarn/export/to_arrow.hpp>

#include "array.hpp"
#include "source.hpp"

namespace tarn::detail::table {

/// A table, which gives each of its batches once. The C stream and the CSV writer both read it.
class Batches {
 public:
  /// Unless the options say to borrow, it has done with the sources when this returns.
  Batches(std::vector<Entity> entities, std::vector<Source> sources, const ExportOptions& options);

  /// A batch without rows.
  [[nodiscard]] const Array& schema() const noexcept { return schema_; }
  /// Nothing at the end. If it throws, the next call tries the same batch again.
  [[nodiscard]] std::optional<Array> next();

  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
  [[nodiscard]] bool is_unread() const noexcept { return is_unread_; }
  [[nodiscard]] const std::set<std::string>& warnings() const noexcept { return warnings_; }

 private:
  void copy_batch();

  std::vector<Entity> entities_;
  std::vector<Source> sources_;
  ExportOptions options_;
  Array schema_;
  std::size_t rows_;
  std::size_t copied_ = 0;
  std::deque<Array> ready_;
  bool is_unread_ = true;
  std::set<std::string> warnings_;
};

}  // namespace tarn::detail::table
