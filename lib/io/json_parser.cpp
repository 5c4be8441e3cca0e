// The one file that includes Boost.JSON. Its parser checks the syntax; its numbers, which can be
// an ulp or two off, are not used.
#include <boost/json/basic_parser_impl.hpp>

#include <tarn/io/json_document.hpp>
#include <tarn/io/text.hpp>

#include "comments.hpp"

namespace tarn::detail::io {
namespace {

namespace json = boost::json;

/// Boost.JSON's handler: it lists the nodes.
class NodeLister {
 public:
  static constexpr std::size_t most_span = (std::size_t{1} << 29U) - 1;
  static constexpr std::size_t max_array_size = most_span;
  static constexpr std::size_t max_object_size = most_span;
  static constexpr std::size_t max_string_size = most_span;
  static constexpr std::size_t max_key_size = most_span;

  using Code = boost::system::error_code;
  using Text = json::string_view;

  NodeLister(std::string_view text, std::vector<JsonDocument::Node>& nodes, std::string& unescaped)
      : text_(text), nodes_(&nodes), unescaped_(&unescaped) {}

  bool on_array_begin(Code& /*code*/) { return open(JsonKind::array); }
  bool on_object_begin(Code& /*code*/) { return open(JsonKind::object); }
  bool on_array_end(std::size_t size, Code& code) { return close(size, code); }
  bool on_object_end(std::size_t size, Code& code) { return close(size, code); }

  bool on_string_part(Text part, std::size_t /*total*/, Code& /*code*/) {
    unescaped_->append(part.data(), part.size());
    return true;
  }
  bool on_string(Text last, std::size_t total, Code& code) {
    const std::less_equal<> in_order;
    if (last.size() == total && in_order(text_.data(), last.data()) &&
        in_order(last.data(), &text_.back())) {
      return add_text(JsonKind::string, last);
    }
    on_string_part(last, total, code);
    return add(JsonDocument::escaped, unescaped_->size() - total, total);
  }
  bool on_key_part(Text part, std::size_t total, Code& code) {
    return on_string_part(part, total, code);
  }
  bool on_key(Text last, std::size_t total, Code& code) { return on_string(last, total, code); }

  bool on_int64(std::int64_t /*value*/, Text text, Code& code) { return add_number(text, code); }
  bool on_uint64(std::uint64_t /*value*/, Text text, Code& code) { return add_number(text, code); }
  bool on_double(double /*value*/, Text text, Code& code) { return add_number(text, code); }
  bool on_bool(bool value, Code& /*code*/) { return add(JsonKind::boolean, value ? 1 : 0, 0); }
  bool on_null(Code& /*code*/) { return add(JsonKind::null, 0, 0); }

  // The text comes in one piece, so a number comes in parts only if the text ends inside it.
  static bool on_number_part(Text /*part*/, Code& /*code*/) { return true; }
  static bool on_comment_part(Text /*part*/, Code& /*code*/) { return true; }
  static bool on_comment(Text /*last*/, Code& /*code*/) { return true; }
  static bool on_document_begin(Code& /*code*/) { return true; }
  static bool on_document_end(Code& /*code*/) { return true; }

 private:
  template <class Kind>
  bool add(Kind kind, std::size_t start, std::size_t span) {
    nodes_->push_back({.start = static_cast<std::uint32_t>(start),
                       .kind = static_cast<std::uint32_t>(kind) & 7U,
                       .span = static_cast<std::uint32_t>(span & most_span)});
    return true;
  }
  bool add_text(JsonKind kind, Text text) {
    return add(kind, static_cast<std::size_t>(text.data() - text_.data()), text.size());
  }
  bool add_number(Text text, Code& code) {
    return fits(text.size(), code) && add_text(JsonKind::number, text);
  }

  /// While a container is open, its `start` links it to the one around it.
  bool open(JsonKind kind) { return add(kind, std::exchange(innermost_, nodes_->size()), 0); }
  bool close(std::size_t size, Code& code) {
    const std::size_t span = nodes_->size() - innermost_ - 1;
    JsonDocument::Node& node = (*nodes_)[innermost_];
    innermost_ = std::exchange(node.start, static_cast<std::uint32_t>(size));
    node.span = static_cast<std::uint32_t>(span & most_span);
    return fits(span, code);
  }
  static bool fits(std::size_t span, Code& code) {
    if (span > most_span) code = json::error::array_too_large;
    return span <= most_span;
  }

  std::string_view text_;
  std::vector<JsonDocument::Node>* nodes_;
  std::string* unescaped_;
  std::size_t innermost_ = 0;
};

/// What to tell someone whose text stopped the parser at `rest`.
std::string syntax_advice(const boost::system::error_code& code, std::string_view rest) {
  if (rest.empty()) return "the text ends before its JSON does";
  if (rest.starts_with("/*")) return "this comment does not end";
  if (rest.substr(0, 2).find('\0') != std::string_view::npos)
    return "it has a zero byte, as UTF-16 without a byte-order mark does; save it as UTF-8";
  if (utf8_length(rest) == 0) return "this is not UTF-8 text; save the file as UTF-8";
  const std::string found =
      in_quotes(rest.substr(0, std::min(rest.find_first_of("\r\n", 1), std::size_t{20})));
  if (!code || code == json::error::extra_data)
    return "the JSON has ended, but " + found + " follows";
  if (code != json::error::syntax) return "not JSON (" + code.message() + ") at " + found;
  if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("”")) {
    return "JSON needs straight double quotes, at " + found;
  }
  if (rest.starts_with("```")) return "this is a Markdown fence; keep only the JSON inside it";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
    return R"(write "NaN", "Infinity" and "-Infinity" in quotes, at )" + found;
  }
  return "not JSON at " + found + "; is a comma, a colon, a quote or a bracket missing?";
}

}  // namespace

void JsonDocument::check_size(std::uint64_t bytes, std::uint64_t values, std::string_view name) {
  if (bytes <= std::numeric_limits<std::uint32_t>::max() && values <= NodeLister::most_span) return;
  raise(ErrorCode::out_of_range,
        {name, ": JSON holds at most 4 GiB and 2^29 values; use the binary format"});
}

void JsonDocument::parse(const Limits& limits) {
  check_size(given_.size(), 0, name_);
  text_ = without_comments(given_, blanked_);
  if (trimmed(text_).empty()) raise_bad_file(place_of(0), "it is empty");

  json::parse_options options;
  options.max_depth = limits.depth;
  options.allow_trailing_commas = true;
  nodes_.reserve(text_.size() / 4);
  json::basic_parser<NodeLister> parser(options, text_, nodes_, unescaped_);
  boost::system::error_code code;
  const std::size_t used = parser.write_some(false, text_.data(), text_.size(), code);
  if (!code && used == text_.size()) return;

  if (code == json::error::too_deep) raise_limit(place_of(used), "nesting", "depth", limits.depth);
  if (code == json::error::array_too_large) check_size(0, NodeLister::most_span + 1, name_);
  const std::size_t stop = code == json::error::incomplete ? text_.size() : used;
  raise_bad_file(place_of(stop), syntax_advice(code, given_.substr(stop)));
}

}  // namespace tarn::detail::io
