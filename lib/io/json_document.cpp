#include <algorithm>
#include <utility>

#include <tarn/io/json_document.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::io {
namespace {

// These two walk text that has parsed.

/// The first value or name at or after `at`.
std::size_t token_start(std::string_view text, std::size_t at) noexcept {
  return text.find_first_not_of(" \t\r\n,:]}", at);
}

/// For a container, the end of its opening bracket.
std::size_t token_end(std::string_view text, std::size_t at) noexcept {
  if (text[at] == '{' || text[at] == '[') return at + 1;
  if (text[at] != '"') return text.find_first_of(" \t\r\n,]}", at);
  for (++at; text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at + 1;
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, std::string name, const Limits& limits)
    : given_(text), name_(std::move(name)) {
  parse(limits);
}

JsonDocument::JsonDocument(std::string_view text, Where origin, const Limits& limits)
    : given_(text), origin_(origin) {
  parse(limits);
}

std::string JsonDocument::place_of(std::size_t offset) const {
  return origin_ ? (*origin_)() : name_ + ":" + position_after(given_.substr(0, offset));
}

std::size_t JsonDocument::offset_of(std::uint32_t node) const noexcept {
  // From the nearest node that knows its own.
  const auto is = [this](std::uint32_t at, JsonKind kind) {
    return nodes_[at].kind == static_cast<std::uint32_t>(kind);
  };
  std::uint32_t at = node;
  while (at != 0 && !is(at, JsonKind::number) && !is(at, JsonKind::string)) --at;
  std::size_t offset = token_start(text_, 0);
  if (at != 0) offset = nodes_[at].start - (is(at, JsonKind::string) ? 1 : 0);
  for (; at != node; ++at) offset = token_start(text_, token_end(text_, offset));
  return offset;
}

std::string JsonDocument::path_of(std::uint32_t node) const {
  std::string path;
  for (JsonValue holder = root(); holder.at_ < node;) {
    const bool has_keys = holder.is(JsonKind::object);
    JsonValue item(*this, holder.at_ + (has_keys ? 2 : 1));
    std::size_t index = 0;
    for (; item.next().at_ <= node; ++index) item.at_ = item.next().at_ + (has_keys ? 1 : 0);
    if (has_keys) {
      const std::string key = in_quotes(JsonValue(*this, item.at_ - 1).text());
      path.append(path.empty() ? "" : ".").append(key, 1, key.size() - 2);
    } else {
      path.append("[").append(std::to_string(index)).append("]");
    }
    holder = item;
  }
  return path;
}

std::string_view JsonValue::word() const noexcept {
  if (is(JsonKind::boolean)) return node().start != 0 ? "true" : "false";
  return is(JsonKind::null) ? "null" : "";
}

std::string_view JsonValue::string() const {
  if (!is(JsonKind::string)) fail_as_not("a string");
  return text();
}

std::string JsonValue::operator()() const {
  const std::string path = document_->path_of(at_);
  return document_->place_of(document_->offset_of(at_)) + (path.empty() ? "" : ": ") + path;
}

void JsonValue::fail(std::string_view cause) const { raise_bad_file((*this)(), cause); }

void JsonValue::fail_as_not(std::string_view wanted) const {
  std::string found(text().substr(0, 80));
  if (is(JsonKind::string)) found = in_quotes(text());
  if (is(JsonKind::array)) found = "a list";
  if (is(JsonKind::object)) found = "an object";
  fail("expected " + std::string(wanted) + ", but found " + found);
}

}  // namespace tarn::detail::io
