#include "harness/options.hpp"

#include "console/command_line.hpp"

namespace tarn::bench {
namespace {

std::regex parse_filter(const std::string& text) {
  try {
    return std::regex(text);
  } catch (const std::regex_error& error) {
    throw console::UsageError("--filter '" + text + "': " + error.what());
  }
}

}  // namespace

bool Options::selects(std::string_view id) const {
  return std::regex_search(id.begin(), id.end(), filter);
}

std::optional<Options> parse_options(std::span<const char* const> arguments) {
  Options options;
  console::CommandLine line("tarn-bench",
                            "tools/bench builds and runs this; its --help describes the options.");
  line.option(
      "--filter REGEX", [&](const std::string& text) { options.filter = parse_filter(text); }, "");
  line.flag("--list", options.list, "");
  line.numbers(
      "--size N", {.least = 1, .most = 100'000'000},
      [&](std::size_t size) { options.sizes.push_back(size); }, "");
  line.number("--repetitions N", {.least = 1, .most = 1000}, options.repetitions, "");
  line.flag("--cold-heap", options.cold_heap, "");
  line.flag("--check", options.check, "");
  line.option("--json FILE", [&](const std::string& file) { options.json = file; }, "");
  return line.parse(arguments) ? std::optional(options) : std::nullopt;
}

}  // namespace tarn::bench
