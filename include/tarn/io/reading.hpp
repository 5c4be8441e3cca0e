#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/io/options.hpp>

namespace tarn::detail::io {

/// Says where in a file something is. That takes time, so it is asked only for a message.
using Where = FunctionRef<std::string()>;

[[noreturn]] void raise_bad_file(std::string_view where, std::string_view cause);
/// `member` is that of `Limits`.
[[noreturn]] void raise_limit(std::string_view where, std::string_view what,
                              std::string_view member, std::uint64_t limit);

/// What the readers share during one call: its options, its warnings and its memory allowance.
class Reading {
 public:
  explicit Reading(const LoadOptions& options) noexcept
      : options_(&options), allowance_(options.limits.memory_bytes) {}

  [[nodiscard]] const LoadOptions& options() const noexcept { return *options_; }
  [[nodiscard]] const Limits& limits() const noexcept { return options_->limits; }

  /// Each cause is reported once, where it is first met. In strict mode it throws.
  void warn(Where where, const std::string& cause);

  /// Raises the allowance for a file of this size.
  void admit(std::size_t file_bytes) noexcept;
  /// Call this before taking memory on a file's word. It throws once the allowance is spent.
  void claim(Where where, std::uint64_t count, std::uint64_t bytes_each);

  [[nodiscard]] Report take_report() noexcept { return std::move(report_); }

 private:
  const LoadOptions* options_;
  std::uint64_t allowance_;
  std::set<std::string, std::less<>> causes_;
  Report report_;
};

}  // namespace tarn::detail::io
