#include "harness/options.hpp"

#include <charconv>
#include <stdexcept>

namespace tarn::bench {
namespace {

std::size_t parse_count(const std::string& option, const std::string& text, std::size_t most) {
  std::size_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count == 0 || count > most) {
    throw std::invalid_argument(option + " takes a whole number from 1 to " + std::to_string(most) +
                                ", not '" + text + "'");
  }
  return count;
}

std::regex parse_filter(const std::string& text) {
  try {
    return std::regex(text);
  } catch (const std::regex_error& error) {
    throw std::invalid_argument("--filter '" + text + "': " + error.what());
  }
}

}  // namespace

bool Options::selects(std::string_view id) const {
  return std::regex_search(id.begin(), id.end(), filter);
}

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string option = *next++;
    const auto value = [&]() -> std::string {
      if (next == arguments.end()) throw std::invalid_argument(option + " needs a value");
      return *next++;
    };
    if (option == "--filter") {
      options.filter = parse_filter(value());
    } else if (option == "--size") {
      options.sizes.push_back(parse_count(option, value(), 100'000'000));
    } else if (option == "--repetitions") {
      options.repetitions = parse_count(option, value(), 1000);
    } else if (option == "--json") {
      options.json = value();
    } else if (option == "--check") {
      options.check = true;
    } else if (option == "--cold-heap") {
      options.cold_heap = true;
    } else if (option == "--list") {
      options.list = true;
    } else {
      throw std::invalid_argument("unknown option '" + option + "'; see tools/bench --help");
    }
  }
  return options;
}

}  // namespace tarn::bench
