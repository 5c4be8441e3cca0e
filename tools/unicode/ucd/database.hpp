// The Unicode Character Database as plain values. Nothing in this folder knows of tarn.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace unicode {

/// How a character behaves. Many characters, few distinct values: this is what tarn will pool.
struct Properties {
  std::string category;    ///< "Ll", a lowercase letter
  std::string bidi_class;  ///< "L", left to right
  std::string script;      ///< "Greek"
  std::string line_break;  ///< "AL", alphabetic
  std::string width;       ///< in East Asian text: "W", wide
  std::uint8_t combining_class = 0;
  bool mirrored = false;
};

struct Character {
  char32_t code_point = 0;
  std::string name;  ///< in a range, that of the range: "<Hangul Syllable>"
  Properties properties;
};

/// Unicode promises never to add to these.
inline constexpr auto general_categories = std::to_array<std::string_view>(
    {"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "No", "Pc", "Pd", "Ps", "Pe",
     "Pi", "Pf", "Po", "Sm", "Sc", "Sk", "So", "Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co", "Cn"});

/// Every code point of `dir`/UnicodeData.txt, in order and with ranges expanded, joined with
/// Scripts.txt, LineBreak.txt and EastAsianWidth.txt. Throws `FileError`.
[[nodiscard]] std::vector<Character> read_database(const std::filesystem::path& dir);

}  // namespace unicode
