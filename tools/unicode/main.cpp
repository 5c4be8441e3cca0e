// Loads the Unicode Character Database into tarn. catalog.cpp is the part to read.
#include <cstddef>
#include <exception>
#include <iostream>

#include "catalog.hpp"
#include "console/command_line.hpp"
#include "console/numbers.hpp"
#include "console/serve.hpp"
#include "filter.hpp"
#include "options.hpp"
#include "report.hpp"
#include "ucd/database.hpp"

namespace unicode {
namespace {

constexpr std::size_t rows_shown = 8;

void serve(tarn::Ledger& catalog, const Options& options, std::ostream& out) {
  tarn::Explorer explorer = console::open_explorer(
      catalog, {.allow_writes = true, .title = "Unicode"}, options.listening);
  console::serve_until_stopped(explorer, [&] {
    out << "\nOpen " << explorer.url() << " in a browser. Edits last until Ctrl-C stops it.\n"
        << std::flush;
  });
}

void run_demo(const Options& options, std::ostream& out) {
  const std::vector<Character> characters = read_database(options.dir);
  const Filter filter(options, characters);

  tarn::Ledger catalog = make_catalog(characters);
  out << "Loaded " << console::count_of(catalog.size(), "code point") << " from "
      << options.dir.string() << ", one entity each.\n";

  print_savings(out, merge_pools(catalog));
  print_pools(out, largest_pools(catalog, rows_shown));

  if (!filter.empty()) {
    const std::vector<tarn::Entity> matches = find_all(catalog, filter);
    print_matches(out, catalog, filter, matches, options.list_all ? matches.size() : rows_shown);
  } else if (!options.serve) {
    out << "\nNow try: tools/run --script Greek --category Ll\n     or: tools/run --serve\n";
  }

  if (options.save) {
    save_catalog(catalog, *options.save);
    out << "\nSaved the ledger to " << *options.save << ".\n";
  }
  if (options.serve) serve(catalog, options, out);
}

int fail(const std::exception& error, int status) {
  std::cerr << "tarn-unicode: " << error.what() << '\n';
  return status;
}

}  // namespace
}  // namespace unicode

int main(int argc, char** argv) try {
  if (const auto options = unicode::parse_options({argv + 1, argv + argc}))
    unicode::run_demo(*options, std::cout);
  return 0;
} catch (const console::UsageError& error) {
  return unicode::fail(error, 2);
} catch (const std::exception& error) {
  return unicode::fail(error, 1);
}
