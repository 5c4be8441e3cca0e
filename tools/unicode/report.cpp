#include "report.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <string_view>

#include "console/numbers.hpp"
#include "console/table.hpp"
#include "text.hpp"

namespace unicode {
namespace {

using console::Align;
using console::count_of;
using console::Table;
using console::with_commas;

std::string ratio(std::size_t a, std::size_t b) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << static_cast<double>(a) / static_cast<double>(b);
  return text.str();
}

/// Only letters, numbers, punctuation and symbols can be shown on their own.
std::string glyph(char32_t code_point, const Properties& properties) {
  constexpr std::string_view visible = "LNPS";
  return visible.find(properties.category.front()) != std::string_view::npos ? to_utf8(code_point)
                                                                             : "";
}

}  // namespace

void print_savings(std::ostream& out, const Savings& savings) {
  const auto& [plain, unmerged, merged, by_hand, pools_gone] = savings;
  Table table({{"storage"},
               {"values", Align::right},
               {"bytes", Align::right},
               {"bytes per entity", Align::right}});
  const auto add = [&table, entities = plain.values](const char* label, Footprint footprint) {
    table.add({label, with_commas(footprint.values), with_commas(footprint.bytes),
               ratio(footprint.bytes, entities)});
  };
  add("plain", plain);
  add("pooled, before make_unique", unmerged);
  add("pooled, after make_unique", merged);
  add("a palette by hand", by_hand);

  out << "\nEach has a record of properties, " << sizeof(Properties) << " bytes in size.\n"
      << "make_unique merged away " << count_of(pools_gone, "duplicate") << " and left "
      << count_of(merged.values, "pool") << ".\n\n"
      << table << "\nPlain storage takes " << ratio(plain.bytes, merged.bytes)
      << " times the memory of pooled.\n";
}

void print_pools(std::ostream& out, std::span<const Pool> pools) {
  Table table({{"code points", Align::right},
               {"script"},
               {"category"},
               {"combining", Align::right},
               {"bidi"},
               {"mirrored"},
               {"line break"},
               {"width"}});
  for (const auto& [shared, size] : pools) {
    table.add({with_commas(size), shared.script, shared.category,
               std::to_string(shared.combining_class), shared.bidi_class,
               shared.mirrored ? "yes" : "no", shared.line_break, shared.width});
  }
  out << "\nThe largest pools:\n\n" << table;
}

void print_matches(std::ostream& out, const tarn::Ledger& catalog, const Filter& filter,
                   std::span<const tarn::Entity> matches, std::size_t limit) {
  out << "\nWith " << filter.description() << ": " << count_of(matches.size(), "code point")
      << ".\n";
  if (matches.empty()) return;

  Table table({{"code"}, {"name"}, {"glyph"}});
  for (const tarn::Entity entity : matches.first(std::min(limit, matches.size()))) {
    const char32_t code_point = catalog.get<CodePoint>(entity).value;
    table.add({u_plus(code_point), catalog.get<Name>(entity).text,
               glyph(code_point, catalog.get<Properties>(entity))});
  }
  out << '\n' << table;
  if (matches.size() > limit) {
    out << "  and " << with_commas(matches.size() - limit) << " more, which --all lists\n";
  }
}

}  // namespace unicode
