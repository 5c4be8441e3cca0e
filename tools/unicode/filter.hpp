#pragma once

#include <optional>
#include <span>
#include <string>

#include "options.hpp"
#include "ucd/database.hpp"

namespace unicode {

/// What `--script` and `--category` ask for, spelled as the database spells it.
class Filter {
 public:
  /// Throws `console::UsageError` for a script that no character has, or an unknown category.
  Filter(const Options& options, std::span<const Character> characters);

  [[nodiscard]] bool empty() const { return !script_ && !category_; }
  [[nodiscard]] const std::optional<std::string>& script() const { return script_; }
  [[nodiscard]] const std::optional<std::string>& category() const { return category_; }
  /// "script Greek and category Ll".
  [[nodiscard]] std::string description() const;

 private:
  std::optional<std::string> script_;
  std::optional<std::string> category_;
};

}  // namespace unicode
