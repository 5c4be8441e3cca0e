#include "request_reader.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

#include <tarn/io/text.hpp>

namespace tarn::detail::explorer {
namespace {

namespace http = boost::beast::http;

using HeadParser = http::request_parser<http::empty_body>;
using Head = HeadParser::value_type;

constexpr std::string_view line_end = "\r\n";
/// The most that a chunk's size and its two line ends need. What is beyond counts as head.
constexpr std::size_t free_chunk_framing = 16 + (2 * line_end.size());

[[noreturn]] void refuse_http(const std::string& cause) {
  throw Refusal(Status::bad_request, "bad_http", cause);
}

void check_single_fields(const Head& head) {
  const std::size_t hosts = head.count(http::field::host);
  if (hosts > 1 || (hosts == 0 && head.version() >= 11)) refuse_http("a request has one Host");
  for (const http::field name : {http::field::origin, http::field::authorization}) {
    if (head.count(name) > 1) refuse_http(std::string(http::to_string(name)) + " is given twice");
  }
}

/// Beast takes a request with any coding but a final `chunked` for one without a body.
void check_codings(const HeadParser& parser) {
  const Head& head = parser.get();
  const std::string_view content = head[http::field::content_encoding];
  if (!content.empty() && !io::same_but_for_case(content, "identity")) {
    throw Refusal(Status::unsupported_media, "bad_coding",
                  "send the body as it is, not as " + io::in_quotes(content));
  }
  const std::size_t fields = head.count(http::field::transfer_encoding);
  if (fields == 0) return;
  if (head.version() < 11) refuse_http("HTTP/1.0 has no Transfer-Encoding");
  if (!parser.chunked()) refuse_http("a Transfer-Encoding must end in chunked");
  if (fields > 1 || !io::same_but_for_case(head[http::field::transfer_encoding], "chunked")) {
    throw Refusal(Status::not_implemented, "bad_coding", "the only Transfer-Encoding is chunked");
  }
}

}  // namespace

RequestReader::RequestReader(const ExplorerLimits& limits) noexcept : limits_(&limits) {}

void RequestReader::take(std::string_view& input) {
  while (!input.empty() && !is_whole()) {
    part_ == Part::body || part_ == Part::chunk ? take_content(input) : take_line(input);
  }
}

bool RequestReader::wants_head_only() const noexcept {
  return (head_.empty() ? line_ : head_).starts_with("HEAD ");
}

bool RequestReader::take_expectation() noexcept { return std::exchange(expects_continue_, false); }

Request RequestReader::request(std::string_view local_address) const noexcept {
  return {.method = wants_head_only() ? "GET" : std::string_view(method_),
          .target = target_,
          .body = body_,
          .host = host_,
          .origin = origin_,
          .authorization = authorization_,
          .local_address = local_address};
}

void RequestReader::take_content(std::string_view& input) {
  const std::string_view piece = input.substr(0, content_left_);
  body_ += piece;
  input.remove_prefix(piece.size());
  content_left_ -= piece.size();
  if (content_left_ == 0) part_ = part_ == Part::chunk ? Part::chunk_end : Part::none;
}

void RequestReader::take_line(std::string_view& input) {
  if (!has_begun() && input.front() == '\x16')
    refuse_http("this is TLS: use http://, not https://");
  const std::size_t room = head_limit() + (part_ == Part::head ? 0 : free_chunk_framing);
  const std::string_view within_limit = input.substr(0, room - std::min(room, line_bytes_));
  if (within_limit.empty()) {
    const Status status = head_.empty() ? Status::target_too_long : Status::headers_too_large;
    throw past_limit(status, part_ == Part::head ? "the head" : "the head with its trailers",
                     head_limit(), "header_bytes");
  }
  const std::size_t length = std::min(within_limit.find('\n'), within_limit.size() - 1) + 1;
  line_ += input.substr(0, length);
  input.remove_prefix(length);
  line_bytes_ += length;
  if (!line_.ends_with('\n')) return;

  const std::string whole = std::exchange(line_, {});
  const bool has_return = whole.ends_with(line_end);
  const std::string_view line =
      std::string_view(whole).substr(0, whole.size() - (has_return ? 2 : 1));
  if (part_ == Part::head) return read_head_line(line);  // as typed by hand, it may lack the CR
  if (!has_return || line.find('\r') != std::string_view::npos) {
    refuse_http("the lines of a chunked body end in CRLF");
  }
  if (part_ == Part::chunk_size) return read_chunk_size(line);
  if (part_ == Part::chunk_end) {
    if (!line.empty()) refuse_http("a chunk is longer than its size says");
    line_bytes_ -= line_end.size();
    part_ = Part::chunk_size;
  } else if (line.empty()) {
    part_ = Part::none;
  }
}

void RequestReader::read_head_line(std::string_view line) {
  if (line.empty() && head_.empty()) return;  // some clients send one after a body
  head_.append(line).append(line_end);
  if (line.empty()) read_head();
}

void RequestReader::read_head() {
  HeadParser parser;
  parser.skip(true);
  parser.header_limit(static_cast<std::uint32_t>(head_.size()));
  boost::system::error_code failure;
  parser.put(boost::asio::const_buffer(head_.data(), head_.size()), failure);
  if (failure) refuse_http("this is not HTTP/1.1: " + failure.message());
  const Head& head = parser.get();
  check_single_fields(head);
  check_codings(parser);

  method_ = head.method_string();
  target_ = head.target();
  authorization_ = head[http::field::authorization];
  if (head.count(http::field::host) != 0) host_ = head[http::field::host];
  if (head.count(http::field::origin) != 0) origin_ = std::string(head[http::field::origin]);
  read_absolute_target();
  keeps_alive_ = parser.keep_alive();
  expects_continue_ =
      head.version() >= 11 && io::same_but_for_case(head[http::field::expect], "100-continue");

  part_ = parser.chunked() ? Part::chunk_size : Part::none;
  if (const std::uint64_t size = parser.content_length().value_or(0); size != 0) {
    expect_content(size, Part::body);
  }
}

/// As in `GET http://localhost/health`. That host takes the place of the header's.
void RequestReader::read_absolute_target() {
  constexpr std::string_view scheme = "http://";
  if (!io::same_but_for_case(std::string_view(target_).substr(0, scheme.size()), scheme)) return;
  const std::size_t path = std::min(target_.find_first_of("/?", scheme.size()), target_.size());
  host_ = target_.substr(scheme.size(), path - scheme.size());
  target_.erase(0, path);
  if (!target_.starts_with('/')) target_.insert(target_.begin(), '/');
}

void RequestReader::read_chunk_size(std::string_view line) {
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), size, 16);
  const std::string_view rest = line.substr(static_cast<std::size_t>(end - line.data()));
  const std::size_t extension = rest.find_first_not_of(" \t");
  if (error == std::errc::invalid_argument ||
      (!rest.empty() && (extension == std::string_view::npos || rest[extension] != ';'))) {
    refuse_http(io::in_quotes(line) + " is not the size of a chunk");
  }
  if (error == std::errc::result_out_of_range) size = std::numeric_limits<std::uint64_t>::max();
  line_bytes_ -= std::min(line.size() + line_end.size(), free_chunk_framing - line_end.size());
  if (size == 0) {
    part_ = Part::trailers;
  } else {
    expect_content(size, Part::chunk);
  }
}

void RequestReader::expect_content(std::uint64_t size, Part part) {
  if (size > limits_->body_bytes - body_.size()) {
    throw past_limit(Status::body_too_large, "the body", limits_->body_bytes, "body_bytes");
  }
  content_left_ = static_cast<std::size_t>(size);
  part_ = part;
}

/// Beast cannot hold a longer field.
std::size_t RequestReader::head_limit() const noexcept {
  return std::min<std::size_t>(limits_->header_bytes, 65'000);
}

}  // namespace tarn::detail::explorer
