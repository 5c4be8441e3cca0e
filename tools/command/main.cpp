// The `tarn` command. docs/command.md describes it.
#include <algorithm>
#include <exception>
#include <iostream>
#include <vector>

#include <tarn/io/text.hpp>

#include "platform.hpp"
#include "print.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

constexpr const char* help_summary =
    "Looks inside any tarn save, JSON or binary. It needs none of the program's types.";

constexpr const char* help_footer = R"(Queries:
  'Position && (Enemy || Boss) && !Disabled'
  'Health.current < 10 && Name.text ~ "orc"'
  '"any text"'    'ChildOf == 7v0'    7v0

The exit status is 0 on success, 1 if a file or a port cannot be used, and 2 for
a wrong command line or query. That of diff is 0 if the saves hold the same, 1
if they differ, and 2 for any trouble.)";

void print_version(const Common& common) {
  if (common.json) {
    print_json([](inspect::JsonObject& json) { json.text("version", TARN_COMMAND_VERSION); });
  } else {
    std::cout << "tarn " TARN_COMMAND_VERSION "\n";
  }
}

/// Returns the exit status. `failure_status` becomes that of the subcommand, once it is known.
int dispatch(std::span<const char* const> words, int& failure_status) {
  struct Declared {
    console::Syntax syntax;
    Subcommand::Run run;
    int failure_status;
  };

  Common common;
  console::CommandLine line("tarn", help_summary, help_footer);
  line.flag("--json", common.json, "print the result as JSON");
  line.action("--version", [&common] { print_version(common); }, "print the version and stop");
  std::vector<Declared> all;
  for (const auto& [name, subcommand] : subcommands()) {
    console::Syntax syntax = line.subcommand(name, subcommand.summary);
    all.push_back({syntax, subcommand.declare(syntax), subcommand.failure_status});
  }
  if (!line.parse(words)) return 0;

  const Declared& chosen =
      *std::ranges::find_if(all, [](const Declared& one) { return one.syntax.is_chosen(); });
  failure_status = chosen.failure_status;
  return chosen.run(common);
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) {
  const command::Utf8Terminal terminal;
  int failure_status = 1;
  try {
    std::ios::sync_with_stdio(false);
    const int status = command::dispatch({argv + 1, argv + argc}, failure_status);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const command::UsageError& error) {
    command::print_notice(std::string(error.what()) + "; see tarn --help");
    return 2;
  } catch (const std::exception& error) {
    command::print_notice(tarn::detail::io::cause_of(error));
    return failure_status;
  }
}
