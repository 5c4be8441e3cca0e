// Where bytes come from and go to. Failures are `ErrorCode::io`, with the path and the cause.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/options.hpp>
#include <tarn/io/output.hpp>
#include <tarn/io/paths.hpp>
#include <tarn/io/replace_file.hpp>

namespace tarn::detail::io {

[[nodiscard]] std::string read_file(const std::filesystem::path& path, const Limits& limits);
/// Reads to the end.
[[nodiscard]] std::string read_stream(std::istream& in, std::string_view name,
                                      const Limits& limits);
/// Calls `read`, which returns how much of the room it filled, until that is nothing.
[[nodiscard]] std::string read_all(std::uint64_t expected, std::string_view name,
                                   const Limits& limits,
                                   FunctionRef<std::size_t(std::span<char>)> read);
void check_file_size(std::uint64_t size, std::string_view name, const Limits& limits);

/// While it lasts, a write by this thread to a pipe that has closed fails, rather than ending the
/// program.
class QuietPipes {
 public:
  QuietPipes() noexcept;
  QuietPipes(const QuietPipes&) = delete;
  QuietPipes& operator=(const QuietPipes&) = delete;
  ~QuietPipes();

 private:
  [[maybe_unused]] bool blocks_;  // Windows has no such signal
};

}  // namespace tarn::detail::io
