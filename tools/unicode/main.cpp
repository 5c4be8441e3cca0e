// Loads the Unicode Character Database into tarn. catalog.cpp is the part to read.
#include <cstddef>
#include <exception>
#include <iostream>

#include "catalog.hpp"
#include "errors.hpp"
#include "filter.hpp"
#include "options.hpp"
#include "report.hpp"
#include "text.hpp"
#include "ucd/database.hpp"

namespace unicode {
namespace {

constexpr std::size_t rows_shown = 8;

void run_demo(const Options& options, std::ostream& out) {
  const std::vector<Character> characters = read_database(options.dir);
  const Filter filter(options, characters);

  tarn::Ledger catalog = make_catalog(characters);
  out << "Loaded " << count_of(catalog.size(), "code point") << " from " << options.dir.string()
      << ", one entity each.\n";

  print_savings(out, merge_pools(catalog));
  print_pools(out, largest_pools(catalog, rows_shown));

  if (filter.empty()) {
    out << "\nNow try: tools/run --script Greek --category Ll\n";
  } else {
    const std::vector<tarn::Entity> matches = find_all(catalog, filter);
    print_matches(out, catalog, filter, matches, options.list_all ? matches.size() : rows_shown);
  }

  if (options.save) {
    save_catalog(catalog, *options.save);
    out << "\nSaved the ledger to " << options.save->string() << ".\n";
  }
}

int fail(const std::exception& error, int status) {
  std::cerr << "tarn-unicode: " << error.what() << '\n';
  return status;
}

}  // namespace
}  // namespace unicode

int main(int argc, char** argv) try {
  const unicode::Options options = unicode::parse_options({argv + 1, argv + argc});
  if (options.help) {
    std::cout << unicode::usage;
  } else {
    unicode::run_demo(options, std::cout);
  }
  return 0;
} catch (const unicode::UsageError& error) {
  return unicode::fail(error, 2);
} catch (const std::exception& error) {
  return unicode::fail(error, 1);
}
