#include "arguments.hpp"

#include <algorithm>
#include <array>

#include <tarn/inspect/ids.hpp>
#include <tarn/io/text.hpp>

#include "commands.hpp"
#include "console/serve.hpp"

namespace command {
namespace {

using tarn::detail::io::in_quotes;

struct Command {
  std::string_view name;
  std::string_view operands;
  void (*run)(const Arguments& arguments);
  std::array<std::string_view, 2> options{};
};

constexpr auto commands = std::to_array<Command>({
    {"stats", "FILE", run_stats},
    {"query", "FILE EXPR", run_query, {"--limit", "--count"}},
    {"dedup", "IN OUT", run_dedup, {"--pool-plain"}},
    {"convert", "IN OUT", run_convert},
    {"serve", "FILE", run_serve, {"--port", "--write"}},
});

/// Reads the words in order, not yet knowing the command.
class WordReader {
 public:
  explicit WordReader(std::span<const char* const> words) : rest_(words) {
    while (!rest_.empty()) {
      const std::string_view word = take();
      if (word == "--") {
        while (!rest_.empty()) arguments.operands.emplace_back(take());
      } else if (word.starts_with('-') && word != "-") {
        read_option(word);
      } else {
        arguments.operands.emplace_back(word);
      }
    }
  }

  Arguments arguments;
  /// Those given that only some commands take.
  std::vector<std::string_view> options;

 private:
  std::string_view take() noexcept {
    const std::string_view word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
  }

  void read_option(std::string_view word) {
    const std::string_view name = word.substr(0, word.find('='));
    const auto number = [&](const auto& parse, std::string_view range) {
      if (name == word && rest_.empty()) throw UsageError(std::string(name) + " needs a value");
      const std::string_view text = name == word ? take() : word.substr(name.size() + 1);
      if (const auto value = parse(text)) return *value;
      throw UsageError(std::string(name) + " takes " + std::string(range) + ", not " +
                       in_quotes(text));
    };
    if (word == "--help" || word == "-h") {
      arguments.run = run_help;
    } else if (word == "--version") {
      arguments.run = run_version;
    } else if (word == "--json") {
      arguments.json = true;
      return;
    } else if (word == "--count") {
      arguments.count = true;
    } else if (word == "--pool-plain") {
      arguments.pool_plain = true;
    } else if (word == "--write") {
      arguments.write = true;
    } else if (name == "--limit") {
      arguments.limit = number(tarn::detail::inspect::parse_number<std::size_t>, "a whole number");
    } else if (name == "--port") {
      arguments.port = number(console::parse_port, "a number from 0 to 65535");
    } else {
      throw UsageError("unknown option " + in_quotes(word));
    }
    options.push_back(name);
  }

  std::span<const char* const> rest_;
};

}  // namespace

Arguments parse_arguments(std::span<const char* const> words) {
  WordReader reader(words);
  Arguments& arguments = reader.arguments;
  if (arguments.run != nullptr) return arguments;
  if (arguments.operands.empty()) throw UsageError("no command is given");

  const std::string name = arguments.operands.front();
  arguments.operands.erase(arguments.operands.begin());
  const auto* command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) throw UsageError("unknown command " + in_quotes(name));
  for (const std::string_view option : reader.options) {
    if (std::ranges::count(command->options, option) != 0) continue;
    throw UsageError(name + " does not take " + std::string(option));
  }
  if (std::ssize(arguments.operands) != std::ranges::count(command->operands, ' ') + 1) {
    throw UsageError(name + " takes " + std::string(command->operands) +
                     (name == "query" ? ", with EXPR in quotes" : ""));
  }
  arguments.run = command->run;
  return arguments;
}

}  // namespace command
