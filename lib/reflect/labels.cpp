// Names for files, which must not depend on how a compiler spells a type.
#include <algorithm>
#include <cctype>
#include <utility>

#include "type_graph.hpp"

namespace tarn::detail {
namespace {

bool is_in_word(char letter) noexcept {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 0x80 || letter == '_' || std::isalnum(code) != 0;
}

/// What starts `text` and stays in one piece: a quoted character, or else one letter.
std::string_view first_letter(std::string_view text) noexcept {
  if (!text.starts_with('\'')) return text.substr(0, 1);
  const std::size_t end = text.find('\'', text.starts_with("'\\") ? 3 : 2);
  return text.substr(0, end != std::string_view::npos ? end + 1 : 1);
}

}  // namespace

std::string label_of(std::string_view cpp_name) {
  std::string label;
  int depth = 0;
  for (; !cpp_name.empty(); cpp_name.remove_prefix(first_letter(cpp_name).size())) {
    const char letter = cpp_name.front();
    if (std::string_view("<({[").find(letter) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(">)}]").find(letter) != std::string_view::npos) {
      --depth;
    } else if (depth == 0) {
      letter == ':' || letter == ' ' ? label.clear() : label.push_back(letter);
    }
  }
  return label.empty() ? "unnamed" : label;
}

std::string long_label_of(std::string_view cpp_name) {
  std::string_view rest = cpp_name;
  std::string name;
  const auto is_size = [](std::string_view word) { return word == "short" || word == "long"; };
  for (std::string_view last; !rest.empty();) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(rest, is_in_word) - rest.begin());
    std::string_view word = length != 0 ? rest.substr(0, length) : first_letter(rest);
    if (word == "(" || word == "{") word = rest.substr(0, rest.find_first_of(")}") + 1);
    rest.remove_prefix(word.size());
    const bool is_unnamed_scope =
        word.front() == '(' || word.front() == '{' || word.starts_with("__");
    if (is_unnamed_scope && rest.starts_with("::")) rest.remove_prefix(2);
    if (is_unnamed_scope || word == " " || word == "struct" || word == "class" || word == "enum")
      continue;
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0)
      word = word.substr(0, word.find_first_of("uUlL"));
    if (word == "unsigned" && is_size(last)) {
      name.insert(name.size() - last.size(), word);
    } else if (word != last && (word != "int" || (!is_size(last) && last != "unsigned"))) {
      name += word;
    }
    last = length != 0 ? word : "";
  }
  return name;
}

std::string long_label_of(const Type& type) {
  const TypeData& data = internals(type);
  const bool is_library_type = data.name.starts_with("std::") || data.name.starts_with("boost::");
  const bool is_named =
      data.kind == Kind::structure || data.kind == Kind::enumeration || data.kind == Kind::stand_in;
  if (is_named && !is_library_type) return long_label_of(data.name);
  std::string label = data.label.substr(0, data.label.find('<'));
  char separator = '<';
  const auto add = [&](const std::string& part) {
    label.append(1, std::exchange(separator, ',')).append(part);
  };
  for_each_part(data, [&](const Type& part) { add(long_label_of(part)); });
  if (data.kind == Kind::array) add(std::to_string(data.length));
  if (data.unit)
    add(std::to_string(data.unit->numerator) + '/' + std::to_string(data.unit->denominator));
  return separator == ',' ? label + '>' : label;
}

}  // namespace tarn::detail
