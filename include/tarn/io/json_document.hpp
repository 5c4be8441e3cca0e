// Parsed JSON that keeps each number's text, and can say where any value is.
//
// The values lie in one array in the order of the text, 8 bytes each, a member's name before its
// value. Numbers and most strings point into the text. Lines, columns and paths are not stored:
// they are worked out when a message needs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/io/options.hpp>
#include <tarn/io/reading.hpp>

namespace tarn::detail::io {

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

class JsonValue;

/// It takes comments and trailing commas. The text must be UTF-8, and outlive it.
class JsonDocument {
 public:
  struct Node {
    std::uint32_t start;      ///< of text, its offset; of a container, its size; of a bool, 0 or 1
    std::uint32_t kind : 3;   ///< a `JsonKind`, or `escaped`
    std::uint32_t span : 29;  ///< of text, its length; of a container, how many nodes it holds
  };
  /// A string that had escapes, and so lies in `unescaped_`.
  static constexpr std::uint32_t escaped = 6;

  /// A whole file.
  JsonDocument(std::string_view text, std::string name, const Limits& limits);
  /// Text from inside something else, whose lines mean nothing to the user.
  JsonDocument(std::string_view text, Where origin, const Limits& limits);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument() = default;

  [[nodiscard]] JsonValue root() const noexcept;

  /// Throws for more than a document can hold. `values` includes the names of members.
  static void check_size(std::uint64_t bytes, std::uint64_t values, std::string_view name);

 private:
  friend JsonValue;

  void parse(const Limits& limits);
  [[nodiscard]] std::string place_of(std::size_t offset) const;
  [[nodiscard]] std::size_t offset_of(std::uint32_t node) const noexcept;
  [[nodiscard]] std::string path_of(std::uint32_t node) const;

  std::string_view given_;
  std::string_view text_;  // without its comments
  std::string blanked_;
  std::string name_;
  std::optional<Where> origin_;
  std::vector<Node> nodes_;
  std::string unescaped_;
};

struct JsonMember;
template <class Item>
class JsonRange;

/// A reference to one value. The calls that expect a kind throw for another, saying where.
class JsonValue {
 public:
  JsonValue(const JsonDocument& document, std::uint32_t at) noexcept
      : document_(&document), at_(at) {}

  [[nodiscard]] JsonKind kind() const noexcept {
    return node().kind == JsonDocument::escaped ? JsonKind::string
                                                : static_cast<JsonKind>(node().kind);
  }
  [[nodiscard]] bool is(JsonKind wanted) const noexcept { return kind() == wanted; }

  /// A string's contents, or what was written for a number, a bool or null.
  [[nodiscard]] std::string_view text() const noexcept {
    if (node().kind == JsonDocument::escaped) {
      return {document_->unescaped_.data() + node().start, node().span};
    }
    if (!is(JsonKind::string) && !is(JsonKind::number)) return word();
    return {document_->text_.data() + node().start, node().span};
  }
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] JsonRange<JsonValue> items() const;
  [[nodiscard]] JsonRange<JsonMember> members() const;

  /// "file:3:14: components.Health.maximum". It makes a value a `Where`.
  std::string operator()() const;
  [[noreturn]] void fail(std::string_view cause) const;
  /// "expected `wanted`, but found" this.
  [[noreturn]] void fail_as_not(std::string_view wanted) const;

 private:
  friend JsonDocument;
  template <class Item>
  friend class JsonRange;

  [[nodiscard]] const JsonDocument::Node& node() const noexcept { return document_->nodes_[at_]; }
  [[nodiscard]] std::string_view word() const noexcept;
  /// The value after this one and all that it holds.
  [[nodiscard]] JsonValue next() const noexcept {
    const bool holds_more = is(JsonKind::array) || is(JsonKind::object);
    return {*document_, at_ + 1 + (holds_more ? node().span : 0U)};
  }

  const JsonDocument* document_;
  std::uint32_t at_;
};

struct JsonMember {
  JsonValue key;
  JsonValue value;
};

/// The items of an array, or the members of an object. It is its own iterator.
template <class Item>
class JsonRange {
 public:
  explicit JsonRange(JsonValue container) noexcept
      : first_(*container.document_, container.at_ + 1), left_(container.node().start) {}

  [[nodiscard]] std::size_t size() const noexcept { return left_; }
  [[nodiscard]] JsonRange begin() const noexcept { return *this; }
  [[nodiscard]] static std::nullptr_t end() noexcept { return nullptr; }
  bool operator==(std::nullptr_t) const noexcept { return left_ == 0; }

  Item operator*() const noexcept {
    if constexpr (has_keys) {
      return {first_, last()};
    } else {
      return first_;
    }
  }
  JsonRange& operator++() noexcept {
    first_ = last().next();
    --left_;
    return *this;
  }

 private:
  static constexpr bool has_keys = std::is_same_v<Item, JsonMember>;

  [[nodiscard]] JsonValue last() const noexcept {
    return {*first_.document_, first_.at_ + (has_keys ? 1U : 0U)};
  }

  JsonValue first_;
  std::uint32_t left_;
};

inline JsonValue JsonDocument::root() const noexcept { return {*this, 0}; }

inline JsonRange<JsonValue> JsonValue::items() const {
  if (!is(JsonKind::array)) fail_as_not("a list");
  return JsonRange<JsonValue>(*this);
}

inline JsonRange<JsonMember> JsonValue::members() const {
  if (!is(JsonKind::object)) fail_as_not("an object");
  return JsonRange<JsonMember>(*this);
}

}  // namespace tarn::detail::io
