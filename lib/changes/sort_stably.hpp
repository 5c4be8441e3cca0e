#pragma once

#include <boost/move/algo/adaptive_sort.hpp>

namespace tarn::detail::changes {

/// It does not allocate. `std::stable_sort` in libstdc++ 12 draws a warning from clang 19.
void sort_stably(auto& items, const auto& key) {
  boost::movelib::adaptive_sort(items.data(), items.data() + items.size(),
                                [&key](const auto& a, const auto& b) { return key(a) < key(b); });
}

}  // namespace tarn::detail::changes
