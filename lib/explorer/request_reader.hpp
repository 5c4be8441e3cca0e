// One request, from bytes that arrive in any pieces. The rules are those of RFC 9112.
//
// Beast parses the head, and is given it only once it is whole. The body's framing is read here:
// Beast 1.81 asserts on a last chunk that arrives in pieces, puts no limit on trailers, and lets
// them act as headers. Here they are counted against the head's limit, and dropped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/explorer/options.hpp>

#include "message.hpp"

namespace tarn::detail::explorer {

class RequestReader {
 public:
  explicit RequestReader(const ExplorerLimits& limits) noexcept;

  /// Takes from the front of `input` all that belongs to this request. It throws a `Refusal`, after
  /// which nobody can tell where the next request starts.
  void take(std::string_view& input);

  [[nodiscard]] bool has_begun() const noexcept { return !head_.empty() || !line_.empty(); }
  [[nodiscard]] bool is_whole() const noexcept { return part_ == Part::none; }
  [[nodiscard]] bool wants_head_only() const noexcept;
  [[nodiscard]] bool keeps_alive() const noexcept { return keeps_alive_; }
  /// True once, if the client waits for "100 Continue" before it sends the body.
  [[nodiscard]] bool take_expectation() noexcept;

  /// It must be whole. HEAD is given as GET.
  [[nodiscard]] Request request(std::string_view local_address) const noexcept;

 private:
  /// What comes next.
  enum class Part : std::uint8_t { head, body, chunk_size, chunk, chunk_end, trailers, none };

  void take_content(std::string_view& input);
  void take_line(std::string_view& input);
  void read_head_line(std::string_view line);
  void read_head();
  void read_absolute_target();
  void read_chunk_size(std::string_view line);
  void expect_content(std::uint64_t size, Part part);
  [[nodiscard]] std::size_t head_limit() const noexcept;

  const ExplorerLimits* limits_;
  Part part_ = Part::head;
  std::size_t line_bytes_ = 0;    // what counts against the head's limit
  std::size_t content_left_ = 0;  // of the body, or of this chunk
  std::string line_;
  std::string head_;

  std::string method_;
  std::string target_;
  std::string host_ = "localhost";  // HTTP/1.0 need not name one
  std::optional<std::string> origin_;
  std::string authorization_;
  std::string body_;
  bool keeps_alive_ = false;
  bool expects_continue_ = false;
};

}  // namespace tarn::detail::explorer
