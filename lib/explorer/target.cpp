#include "target.hpp"

#include <algorithm>
#include <charconv>

#include <tarn/io/text.hpp>

#include "message.hpp"

namespace tarn::detail::explorer {
namespace {

[[noreturn]] void refuse_url(const std::string& cause) {
  throw Refusal(Status::bad_request, "bad_url", cause);
}

/// Takes `text` up to the first `separator`, which it drops.
std::string_view take_until(std::string_view& text, char separator) noexcept {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

/// `plus` is what a `+` stands for.
std::string unescaped(std::string_view text, char plus) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' ? plus : text[at];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned byte = 0;
    const char* first = digits.data();
    if (std::from_chars(first, first + digits.size(), byte, 16).ptr - first != 2) {
      refuse_url(io::in_quotes(text) + " has a % without two hexadecimal digits");
    }
    plain += static_cast<char>(byte);
    at += 2;
  }
  return plain;
}

}  // namespace

Target::Target(std::string_view text) {
  if (!text.starts_with('/')) refuse_url(io::in_quotes(text) + " does not start with /");
  text.remove_prefix(1);
  for (std::string_view path = take_until(text, '?'); !path.empty();) {
    segments.push_back(unescaped(take_until(path, '/'), '+'));
  }
  if (text.find("&&") != std::string_view::npos) refuse_url("write && in a URL as %26%26");
  while (!text.empty()) {
    std::string_view value = take_until(text, '&');
    const std::string name = unescaped(take_until(value, '='), ' ');
    if (!name.empty() && !parameters.emplace(name, unescaped(value, ' ')).second) {
      refuse_url("the parameter " + io::in_quotes(name) + " is given twice");
    }
  }
}

}  // namespace tarn::detail::explorer
