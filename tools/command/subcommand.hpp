// A subcommand is one file, which ends in its `Registration`.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include <tarn/inspect/json.hpp>

#include "console/command_line.hpp"

namespace command {

namespace inspect = tarn::detail::inspect;
using console::UsageError;

/// The options that every subcommand takes.
struct Common {
  bool json = false;
};

struct Subcommand {
  /// Prints the result on standard output and returns the exit status, or throws.
  using Run = std::function<int(const Common& common)>;

  const char* summary;
  /// The exit status for anything thrown but a `UsageError`, which gives 2.
  int failure_status;
  Run (*declare)(console::Syntax& syntax);
};

/// By name.
inline std::map<std::string, Subcommand>& subcommands() {
  static std::map<std::string, Subcommand> all;
  return all;
}

/// `Arguments` has `void declare(console::Syntax&)`, which binds its members to the command line.
template <class Arguments, int (*run)(const Arguments&, const Common&)>
struct Registration {
  Registration(const char* name, const char* summary, int failure_status = 1) noexcept {
    subcommands().emplace(name, Subcommand{summary, failure_status, declare});
  }

  static Subcommand::Run declare(console::Syntax& syntax) {
    const auto arguments = std::make_shared<Arguments>();
    arguments->declare(syntax);
    return [arguments](const Common& common) { return run(*arguments, common); };
  }
};

}  // namespace command
