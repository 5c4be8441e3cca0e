// Numbers for people to read.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace console {

/// "288,767".
[[nodiscard]] std::string with_commas(std::size_t number);

/// "1 pool", "1,124 pools" or "2 entities".
[[nodiscard]] std::string count_of(std::size_t number, std::string_view noun);

}  // namespace console
