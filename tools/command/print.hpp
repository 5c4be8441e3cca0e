#pragma once

#include <string>
#include <string_view>

#include <tarn/inspect/json.hpp>

namespace command {

/// To standard output, as it is written: it may be of any size.
void print_json(tarn::detail::inspect::JsonObject::Fill fill);

/// To standard error, as a line that starts with "tarn: ".
void print_notice(std::string_view message);

/// Text from a file, with a `?` for each control character, since those could steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace command
