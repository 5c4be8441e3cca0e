#include "options.hpp"

#include <set>

#include "console/serve.hpp"
#include "errors.hpp"
#include "text.hpp"

namespace unicode {
namespace {

std::uint16_t port_in(const std::string& text) {
  if (const auto port = console::parse_port(text)) return *port;
  throw UsageError("--port takes a number from 0 to 65535, not " + quote(text));
}

}  // namespace

Options parse_options(std::span<const char* const> arguments) {
  Options options;
  std::set<std::string> seen;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string argument = *next++;
    const std::string name = argument.substr(0, argument.find('='));
    const auto take_value = [&] {
      std::string value;
      if (name != argument) {
        value = argument.substr(name.size() + 1);
      } else if (next != arguments.end()) {
        value = *next++;
      }
      if (value.empty() || value.starts_with("--")) throw UsageError(name + " needs a value");
      if (!seen.insert(name).second) throw UsageError(name + " is given twice");
      return value;
    };

    if (name == "--script") {
      options.script = take_value();
    } else if (name == "--category") {
      options.category = take_value();
    } else if (name == "--dir") {
      options.dir = take_value();
    } else if (name == "--save") {
      options.save = take_value();
    } else if (name == "--port") {
      options.port = port_in(take_value());
    } else if (argument == "--serve") {
      options.serve = true;
    } else if (argument == "--all") {
      options.list_all = true;
    } else if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else {
      throw UsageError("unknown option " + quote(argument) + "; --help lists them");
    }
  }
  if (options.port && !options.serve) throw UsageError("--port needs --serve");
  return options;
}

}  // namespace unicode
