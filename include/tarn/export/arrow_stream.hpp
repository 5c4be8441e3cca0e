#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <tarn/export/arrow_abi.hpp>

namespace tarn {

namespace detail::table {
class Batches;
}

/// A table in batches of rows, which can be read once. `to_arrow` makes it.
class ArrowStream {
 public:
  explicit ArrowStream(std::shared_ptr<detail::table::Batches> batches);
  ArrowStream(ArrowStream&& other) noexcept;
  ArrowStream& operator=(ArrowStream&& other) noexcept;
  ~ArrowStream();

  /// For any reader of Arrow's C stream interface. The reader may take the stream over by moving
  /// the struct, and it then outlives this object; otherwise this object releases it.
  [[nodiscard]] ArrowArrayStream* get() noexcept { return &stream_; }

  /// Of the whole table, read or not.
  [[nodiscard]] std::size_t rows() const noexcept;
  /// What was left out or altered, each cause once. With `ExportOptions::borrow`, the list is
  /// complete once the stream has been read.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  friend void write_csv(ArrowStream& stream, const std::filesystem::path& path);

  std::shared_ptr<detail::table::Batches> batches_;
  ArrowArrayStream stream_;
};

/// Writes the whole table, and so throws if any of it has been read. As with `save`, an old file is
/// replaced only once the new one is whole.
void write_csv(ArrowStream& stream, const std::filesystem::path& path);

}  // namespace tarn
