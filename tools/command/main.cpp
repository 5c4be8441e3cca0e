// The `tarn` command. docs/command.md describes it.
#include <exception>
#include <iostream>

#include <tarn/io/text.hpp>

#include "commands.hpp"
#include "print.hpp"

namespace command {

void run_help(const Arguments& /*arguments*/) { std::cout << usage; }

void run_version(const Arguments& arguments) {
  if (arguments.json) {
    print_json([](inspect::JsonObject& json) { json.text("version", TARN_COMMAND_VERSION); });
  } else {
    std::cout << "tarn " TARN_COMMAND_VERSION "\n";
  }
}

}  // namespace command

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  const command::Arguments arguments = command::parse_arguments({argv + 1, argv + argc});
  arguments.run(arguments);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
} catch (const command::UsageError& error) {
  command::print_notice(std::string(error.what()) + "; see tarn --help");
  return 2;
} catch (const std::exception& error) {
  command::print_notice(tarn::detail::io::cause_of(error));
  return 1;
}
