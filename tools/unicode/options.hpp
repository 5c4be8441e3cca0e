#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "console/serve.hpp"

namespace unicode {

struct Options {
  std::filesystem::path dir = "/usr/share/unicode";
  std::optional<std::string> script;
  std::optional<std::string> category;
  std::optional<std::string> save;
  console::Listening listening;
  bool serve = false;
  bool list_all = false;
};

/// Nothing if they asked for help, which has been printed. Throws `console::UsageError`.
[[nodiscard]] std::optional<Options> parse_options(std::span<const char* const> arguments);

}  // namespace unicode
