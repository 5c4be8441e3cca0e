#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace command {

inline constexpr std::string_view usage = R"(Usage: tarn COMMAND [OPTION...]

Looks inside any tarn save, JSON or binary. It needs none of the program's types.

  tarn stats FILE         the entities, bytes and pools of each component, and what
                          pooling would save
  tarn query FILE EXPR    the entities that match, with their values
      --limit N           only the first N
      --count             only how many
  tarn dedup IN OUT       merge the pools that have equal values
      --pool-plain        also pool the plain components that gain from it
  tarn convert IN OUT     write JSON if OUT ends in .json, and otherwise binary
  tarn serve FILE         open it in the explorer, on this machine only
      --port N            by default 8276, or any free port if that is taken
      --write             allow edits; FILE changes only when you press Save

  --json                  print the result as JSON
  --help, --version

Queries:
  'Position && (Enemy || Boss) && !Disabled'
  'Health.current < 10 && Name.text ~ "orc"'
  '"any text"'    'ChildOf == 7v0'    7v0

The exit status is 0 on success, 1 if a file or a port cannot be used, and 2 for
a wrong command line or query.
)";

/// The command line cannot be right.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Arguments {
  void (*run)(const Arguments& arguments) = nullptr;
  /// As many as the command takes.
  std::vector<std::string> operands;
  std::optional<std::size_t> limit;
  std::optional<std::uint16_t> port;
  bool json = false;
  bool count = false;
  bool pool_plain = false;
  bool write = false;
};

/// Options may stand anywhere before a `--`, as `--name value` or `--name=value`.
[[nodiscard]] Arguments parse_arguments(std::span<const char* const> words);

}  // namespace command
