// What the demo prints, section by section.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>

#include <tarn/fwd.hpp>

#include "catalog.hpp"
#include "filter.hpp"

namespace unicode {

void print_savings(std::ostream& out, const Savings& savings);

void print_pools(std::ostream& out, std::span<const Pool> pools);

/// Counts all the `matches`, and lists at most `limit` of them.
void print_matches(std::ostream& out, const tarn::Ledger& catalog, const Filter& filter,
                   std::span<const tarn::Entity> matches, std::size_t limit);

}  // namespace unicode
