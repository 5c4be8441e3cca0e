// How every program here reads its command line. CLI11 does the work, behind these few calls,
// because its header is slow to compile: only command_line.cpp includes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace console {

/// The command line cannot be right.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Declares what a program or one of its subcommands takes. The targets are written by
/// `CommandLine::parse`. An option with a value is declared as it is shown: "--limit N".
class Syntax {
 public:
  struct Range {
    std::uint64_t least;
    std::uint64_t most;
  };

  /// A word that must be given, after the operands declared before it.
  void operand(const std::string& name, std::string& target);
  /// Words are UTF-8, which the constructor of a path does not take them for on Windows.
  void operand(const std::string& name, std::filesystem::path& target);

  void flag(const std::string& name, bool& target, const std::string& help);

  /// A flag that is all that the program does, as `--version` is.
  void action(const std::string& name, std::function<void()> act, const std::string& help);

  /// `take` gets each value that is given, and may throw `UsageError`.
  void option(const std::string& usage, std::function<void(const std::string&)> take,
              const std::string& help);

  /// It may be given once, and not empty.
  void text(const std::string& usage, std::optional<std::string>& target, const std::string& help);

  /// In decimal digits. `take` gets each that is given.
  void numbers(const std::string& usage, Range range, std::function<void(std::uint64_t)> take,
               const std::string& help);

  /// The last that is given counts.
  template <class Number>
  void number(const std::string& usage, Range range, Number& target, const std::string& help) {
    numbers(usage, range, [&target](std::uint64_t n) { target = static_cast<Number>(n); }, help);
  }

  /// `--port N`, for a program that serves.
  void port(std::optional<std::uint16_t>& target, const std::string& help);

  /// The options of the program may also follow its name, and its own may precede it.
  [[nodiscard]] Syntax subcommand(const std::string& name, const std::string& help);

  /// After `parse`: whether the command line names this subcommand.
  [[nodiscard]] bool is_chosen() const;

 protected:
  explicit Syntax(CLI::App& app) noexcept : app_(&app) {}

 private:
  CLI::App* app_;
};

class CommandLine : public Syntax {
 public:
  /// `--help` prints `summary`, the options and `footer`.
  CommandLine(const std::string& program, const std::string& summary,
              const std::string& footer = "");

  /// `words` are those after the program's name. False if they asked for help or an action, which
  /// has been done. Throws `UsageError`.
  [[nodiscard]] bool parse(std::span<const char* const> words);

 private:
  explicit CommandLine(std::shared_ptr<CLI::App> program);

  std::shared_ptr<CLI::App> program_;
};

}  // namespace console
