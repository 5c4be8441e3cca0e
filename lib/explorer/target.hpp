// The part of a URL that a request names.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tarn::detail::explorer {

/// With its escapes undone.
struct Target {
  /// Throws a `Refusal` for a broken escape, or a parameter that comes twice.
  explicit Target(std::string_view text);

  std::vector<std::string> segments;
  std::map<std::string, std::string, std::less<>> parameters;
};

}  // namespace tarn::detail::explorer
