#include "filter.hpp"

#include <set>
#include <string_view>
#include <vector>

#include "console/command_line.hpp"
#include "text.hpp"

namespace unicode {
namespace {

/// The one of `known` that `name` means. The error offers those with its initial, or else all.
std::string look_up(const std::string& what, std::string_view name,
                    const std::set<std::string_view>& known) {
  const std::string key = loose(name);
  std::vector<std::string_view> alike;
  for (const std::string_view candidate : known) {
    if (loose(candidate) == key) return std::string(candidate);
    if (loose(candidate).starts_with(key.substr(0, 1))) alike.push_back(candidate);
  }
  throw console::UsageError("unknown " + what + " " + quote(name) + "; try " +
                            (alike.empty() ? join(known) : join(alike)));
}

}  // namespace

Filter::Filter(const Options& options, std::span<const Character> characters) {
  if (options.script) {
    std::set<std::string_view> scripts;
    for (const Character& character : characters) scripts.insert(character.properties.script);
    script_ = look_up("script", *options.script, scripts);
  }
  if (options.category) {
    category_ = look_up("category", *options.category,
                        {general_categories.begin(), general_categories.end()});
  }
}

std::string Filter::description() const {
  std::string text;
  if (script_) text += "script " + *script_;
  if (script_ && category_) text += " and ";
  if (category_) text += "category " + *category_;
  return text;
}

}  // namespace unicode
