// What stands in for the library types whose elements do not lie side by side.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/reflect/customise.hpp>

namespace tarn::detail {

/// A `bool` that a vector does not pack.
enum class Flag : bool { off, on };

/// A large one has a vector, since an array would have to fit on the stack.
template <class T>
void stand_in_for_bits(Describe<T> type) {
  constexpr std::size_t size = sizeof(T) <= 512 ? T().size() : 0;
  using Bits = std::conditional_t<size != 0, std::array<Flag, size>, std::vector<Flag>>;
  type.saved_as(
      [](const T& set) {
        Bits bits{};
        if constexpr (size == 0) bits.resize(set.size());
        for (std::size_t at = 0; at < bits.size(); ++at) bits[at] = set[at] ? Flag::on : Flag::off;
        return bits;
      },
      [](const Bits& bits) {
        T set;
        if (bits.size() > set.size()) raise(ErrorCode::out_of_range, {"it has more bits than fit"});
        for (std::size_t at = 0; at < bits.size(); ++at) set[at] = bits[at] == Flag::on;
        return set;
      });
}

template <class T, class Element = typename T::value_type>
void stand_in_for_list(Describe<T> type) {
  using Held = std::conditional_t<std::same_as<Element, bool>, Flag, Element>;
  type.saved_as(
      [](const T& list) {
        std::vector<Held> all;
        all.reserve(list.size());
        for (const Element& one : list) all.push_back(static_cast<Held>(one));
        return all;
      },
      [](std::vector<Held>&& all) {
        T list;
        for (auto&& one : std::move(all))
          list.insert(list.end(), static_cast<Element>(std::move(one)));
        return list;
      });
}

}  // namespace tarn::detail
