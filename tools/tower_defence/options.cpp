#include "options.hpp"

#include <charconv>
#include <stdexcept>
#include <string>

namespace defence {

Options parse_options(std::span<const char* const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string name = *next++;
    const auto number = [&](int least, int most) {
      const std::string_view text = next != arguments.end() ? *next++ : "";
      int value = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
      if (error != std::errc{} || end != text.data() + text.size() || value < least ||
          value > most) {
        throw std::invalid_argument(name + " needs a number from " + std::to_string(least) +
                                    " to " + std::to_string(most));
      }
      return value;
    };

    if (name == "--seconds") {
      options.seconds = number(1, 3600);
    } else if (name == "--latency") {
      options.latency = number(0, 200);
    } else if (name == "--threads") {
      options.threads = number(1, 1024);
    } else if (name == "--timings") {
      options.timings = true;
    } else if (name == "--help" || name == "-h") {
      options.help = true;
    } else {
      throw std::invalid_argument("unknown option \"" + name + "\"; --help lists them");
    }
  }
  return options;
}

}  // namespace defence
