// The Unicode demo's catalog. The files are read once, outside the timing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ucd/database.hpp"

namespace tarn::bench::catalog {

using unicode::Properties;

struct CodePoint {
  char32_t value;
};
struct Name {
  std::string text;
};

inline const std::vector<unicode::Character>& characters() {
  static const auto all = unicode::read_database("/usr/share/unicode");
  return all;
}

inline bool is_greek_lowercase(const Properties& properties) {
  return properties.script == "Greek" && properties.category == "Ll";
}

inline std::uint64_t digest(CodePoint code_point, const Properties& properties) {
  return code_point.value * std::hash<std::string>{}(properties.script + properties.category);
}

}  // namespace tarn::bench::catalog
