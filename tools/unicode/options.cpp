#include "options.hpp"

#include "console/command_line.hpp"
#include "console/file_names.hpp"

namespace unicode {

std::optional<Options> parse_options(std::span<const char* const> arguments) {
  Options options;
  std::optional<std::string> dir;
  console::CommandLine line(
      "tools/run",
      "Loads the Unicode Character Database into tarn, one entity per code point, and shows\n"
      "what pooling their properties saves.",
      "Names may be in any letter case.");
  line.text("--script NAME", options.script,
            "list the code points of a script, such as Greek or Old_Italic");
  line.text("--category NAME", options.category,
            "list those of a general category, such as Ll; with --script, of both");
  line.flag("--all", options.list_all, "list every match, not just the first few");
  line.text("--dir DIR", dir,
            "read UnicodeData.txt, Scripts.txt, LineBreak.txt and\n"
            "EastAsianWidth.txt from DIR (default: /usr/share/unicode)");
  line.text("--save FILE", options.save,
            "save the ledger: as JSON if FILE ends in .json, otherwise in binary");
  line.flag("--serve", options.serve,
            "open the ledger in the explorer, to browse and edit until Ctrl-C");
  options.listening.declare(line);
  if (!line.parse(arguments)) return std::nullopt;

  if (!options.serve && (options.listening.port || options.listening.no_token)) {
    throw console::UsageError(options.listening.port ? "--port needs --serve"
                                                     : "--no-token needs --serve");
  }
  if (options.save) console::check_name_of_save(*options.save);
  if (dir) options.dir = *dir;
  return options;
}

}  // namespace unicode
