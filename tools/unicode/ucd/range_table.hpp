#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "text.hpp"
#include "ucd/record.hpp"

namespace unicode {

/// What one file says about ranges of code points. No two ranges overlap.
template <class Value>
class RangeTable {
 public:
  struct Entry {
    Range range;
    Value value;
    std::size_t line;
  };

  /// Blames `source` if the range is reversed, or overlaps one that is here.
  void add(const Record& source, Range range, Value value) {
    if (range.first > range.last) {
      source.fail("the range from " + u_plus(range.first) + " to " + u_plus(range.last) +
                  " runs backwards");
    }
    if (const Entry* other = overlapping(range)) {
      source.fail(u_plus(std::max(range.first, other->range.first)) + " is already given on line " +
                  std::to_string(other->line));
    }
    entries_.emplace(range.first, Entry{range, std::move(value), source.line()});
  }

  [[nodiscard]] Value value_or(char32_t code_point, const Value& fallback) const {
    const Entry* entry = overlapping({code_point, code_point});
    return entry != nullptr ? entry->value : fallback;
  }

  /// Calls `visit(code_point, value)` for every code point of every range, in order.
  template <std::invocable<char32_t, const Value&> Visit>
  void each(Visit visit) const {
    for (const auto& [first, entry] : entries_) {
      for (char32_t at = first; at <= entry.range.last; ++at) visit(at, entry.value);
    }
  }

 private:
  [[nodiscard]] const Entry* overlapping(Range range) const {
    const auto after = entries_.upper_bound(range.last);
    if (after == entries_.begin()) return nullptr;
    const Entry& entry = std::prev(after)->second;
    return entry.range.last >= range.first ? &entry : nullptr;
  }

  std::map<char32_t, Entry> entries_;  ///< by first code point
};

}  // namespace unicode
