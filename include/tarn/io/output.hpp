#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/float_mode.hpp>

namespace tarn::detail::io {

/// Takes the next bytes of a file, or throws.
using Sink = FunctionRef<void(std::string_view)>;

/// Gathers small writes for a `Sink`, and hands it large ones in pieces that fit the cache.
class Output {
 public:
  /// The most that `room` can be asked for.
  static constexpr std::size_t most_room = 64;

  explicit Output(Sink sink) noexcept : sink_(sink) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() = default;

  void put(char byte) {
    *room() = byte;
    ++used_;
  }
  void put(std::string_view bytes) {
    if (bytes.size() > buffer_.size() - used_) return put_large(bytes);
    std::ranges::copy(bytes, buffer_.data() + used_);
    used_ += bytes.size();
  }

  /// Where up to `most_room` bytes can be written, before `advance_to` their end.
  [[nodiscard]] char* room() {
    if (buffer_.size() - used_ < most_room) flush();
    return buffer_.data() + used_;
  }
  void advance_to(const char* end) noexcept {
    used_ = static_cast<std::size_t>(end - buffer_.data());
  }

  [[nodiscard]] std::size_t size() const noexcept { return flushed_ + used_; }

  void flush() {
    pass_on({buffer_.data(), used_});
    used_ = 0;
  }

  /// All that `write` puts out.
  static std::string gather(FunctionRef<void(Output&)> write) {
    std::string text;
    const auto append = [&text](std::string_view bytes) { text += bytes; };
    Output out(append);
    write(out);
    out.flush();
    return text;
  }

 private:
  void put_large(std::string_view bytes) {
    constexpr std::size_t piece = std::size_t{128} << 10U;
    flush();
    for (std::size_t at = 0; at < bytes.size(); at += piece) pass_on(bytes.substr(at, piece));
  }
  void pass_on(std::string_view bytes) {
    sink_(bytes);
    flushed_ += bytes.size();
  }

  ExactFloats exact_;
  Sink sink_;
  std::size_t used_ = 0;
  std::size_t flushed_ = 0;
  std::array<char, std::size_t{16} << 10U> buffer_;
};

}  // namespace tarn::detail::io
