#include "numbers.hpp"

namespace console {

std::string with_commas(std::size_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string count_of(std::size_t number, std::string_view noun) {
  std::string text = with_commas(number).append(" ").append(noun);
  if (number == 1) return text;
  return noun.ends_with('y') ? text.replace(text.size() - 1, 1, "ies") : text + 's';
}

}  // namespace console
