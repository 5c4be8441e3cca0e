#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace unicode {

inline constexpr std::string_view usage = R"(Usage: tools/run [OPTION...]

Loads the Unicode Character Database into tarn, one entity per code point, and shows
what pooling their properties saves.

  --script NAME    list the code points of a script, such as Greek or Old_Italic
  --category NAME  list those of a general category, such as Ll; with --script, of both
  --all            list every match, not just the first few
  --dir DIR        read UnicodeData.txt, Scripts.txt, LineBreak.txt and EastAsianWidth.txt
                   from DIR (default: /usr/share/unicode)
  --save FILE      save the ledger: as JSON if FILE ends in .json, otherwise in binary
  --serve          open the ledger in the explorer, to browse and edit until Ctrl-C
  --port N         with --serve (default: 8276, or any free port if that is taken)
  --help           show this

Names may be in any letter case.
)";

struct Options {
  std::filesystem::path dir = "/usr/share/unicode";
  std::optional<std::string> script;
  std::optional<std::string> category;
  std::optional<std::filesystem::path> save;
  std::optional<std::uint16_t> port;
  bool serve = false;
  bool list_all = false;
  bool help = false;
};

/// Takes both `--name value` and `--name=value`. Throws `UsageError`.
[[nodiscard]] Options parse_options(std::span<const char* const> arguments);

}  // namespace unicode
