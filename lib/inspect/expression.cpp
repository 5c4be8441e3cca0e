#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/inspect/expression.hpp>
#include <tarn/inspect/ids.hpp>
#include <tarn/io/text.hpp>

#include "conditions.hpp"

namespace tarn::detail::inspect {
namespace {

/// The longer of two that start alike comes first.
constexpr auto comparison_signs = std::to_array<std::pair<std::string_view, Comparison>>({
    {"==", Comparison::equal},
    {"!=", Comparison::unequal},
    {"<=", Comparison::less_or_equal},
    {">=", Comparison::greater_or_equal},
    {"<", Comparison::less},
    {">", Comparison::greater},
    {"~", Comparison::contains},
});

constexpr std::string_view ends_name = ". \t\r\n&|!()<>=~\"'`,";
constexpr std::string_view ends_operand = ends_name.substr(1);

class QueryParser {
 public:
  QueryParser(const Ledger& ledger, std::string_view query)
      : ledger_(&ledger), names_(ledger), query_(query) {}

  Condition parse() {
    Condition whole = parse_any();
    if (!rest().empty()) fail_as_not("&&, || or the end");
    return whole;
  }

 private:
  Condition parse_any() {
    Condition first = parse_all();
    if (!take("||")) return first;
    return
        [a = std::move(first), b = parse_any()](Entity entity) { return a(entity) || b(entity); };
  }

  Condition parse_all() {
    Condition first = parse_term();
    if (!take("&&")) return first;
    return
        [a = std::move(first), b = parse_all()](Entity entity) { return a(entity) && b(entity); };
  }

  Condition parse_term() {
    count_term();
    if (take("!")) return [inner = parse_term()](Entity entity) { return !inner(entity); };
    if (take("(")) {
      Condition inner = parse_any();
      if (!take(")")) fail_as_not("&&, || or )");
      return inner;
    }
    if (const auto text = take_quoted("\"'")) return mentions(*ledger_, names_, *text);
    if (const std::optional<Entity> id = parse_entity(next_word(ends_name))) {
      at_ += next_word(ends_name).size();
      return [id](Entity entity) { return entity == *id; };
    }
    return parse_about_type();
  }

  Condition parse_about_type() {
    const std::size_t start = at_;
    const std::string name = take_name("the name of a component");
    std::vector<std::string> path;
    while (take(".")) path.push_back(take_name("the name of a field"));
    const std::optional<Comparison> comparison = take_comparison();
    if (!comparison && (!path.empty() || rest().starts_with('='))) {
      fail_as_not("==, !=, <, <=, >, >= or ~");
    }
    if (path.size() > most_terms) fail(start, "this names too many fields");
    const std::string operand = comparison ? take_operand() : "";
    try {
      const NamedType& type = names_.find(name, Among::components_and_relations);
      return comparison ? compares(*ledger_, type, path, *comparison, operand)
                        : has_type(*ledger_, type);
    } catch (const Error& error) {
      fail(start, io::cause_of(error));
    }
  }

  void count_term() {
    if (++terms_ <= most_terms) return;
    fail(at_, "a query can have " + std::to_string(most_terms) + " terms at most");
  }

  /// Skips blanks first.
  std::string_view rest() noexcept {
    at_ = std::min(query_.find_first_not_of(" \t\r\n", at_), query_.size());
    return query_.substr(at_);
  }

  std::string_view next_word(std::string_view enders) noexcept {
    const std::string_view text = rest();
    return text.substr(0, text.find_first_of(enders));
  }

  bool take(std::string_view sign) noexcept {
    if (!rest().starts_with(sign)) return false;
    at_ += sign.size();
    return true;
  }

  std::optional<Comparison> take_comparison() noexcept {
    for (const auto& [sign, comparison] : comparison_signs) {
      if (take(sign)) return comparison;
    }
    return std::nullopt;
  }

  /// A backslash keeps a quote or another backslash from meaning anything.
  std::optional<std::string> take_quoted(std::string_view quotes) {
    if (rest().find_first_of(quotes) != 0) return std::nullopt;
    const std::size_t start = at_;
    const char quote = query_[start];
    std::string text;
    for (++at_; at_ < query_.size() && query_[at_] != quote; ++at_) {
      const std::string_view pair = query_.substr(at_, 2);
      if (pair.size() == 2 && pair[0] == '\\' && (pair[1] == quote || pair[1] == '\\')) ++at_;
      text += query_[at_];
    }
    if (at_++ == query_.size()) fail(start, "this quote is not closed");
    return text;
  }

  std::string take_word(std::string_view quotes, std::string_view enders, std::string_view what) {
    if (std::optional<std::string> quoted = take_quoted(quotes)) return std::move(*quoted);
    const std::string_view word = next_word(enders);
    if (word.empty()) fail_as_not(what);
    at_ += word.size();
    return std::string(word);
  }
  std::string take_name(std::string_view what) { return take_word("`", ends_name, what); }
  std::string take_operand() { return take_word("\"'", ends_operand, "a value"); }

  [[noreturn]] void fail(std::size_t at, std::string_view cause) const {
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const auto column = std::ranges::count_if(query_.substr(0, at), starts_character) + 1;
    raise(ErrorCode::invalid_argument,
          {"column ", std::to_string(column), " of the query: ", cause});
  }

  [[noreturn]] void fail_as_not(std::string_view wanted) {
    const std::string found = rest().empty() ? "the end" : io::in_quotes(rest());
    fail(at_, "expected " + std::string(wanted) + ", but found " + found);
  }

  const Ledger* ledger_;
  TypeNames names_;
  std::string_view query_;
  std::size_t at_ = 0;
  std::size_t terms_ = 0;
};

}  // namespace

void keep_matches(const Ledger& ledger, std::string_view query, std::vector<Entity>& entities) {
  if (io::trimmed(query).empty()) return;
  const Condition matches = QueryParser(ledger, query).parse();
  std::erase_if(entities, [&matches](Entity entity) { return !matches(entity); });
}

}  // namespace tarn::detail::inspect
