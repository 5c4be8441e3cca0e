// Each command prints its result on standard output, and throws to fail.
#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"
#include "explorer/json.hpp"

namespace command {

namespace explorer = tarn::detail::explorer;

void run_help(const Arguments& arguments);
void run_version(const Arguments& arguments);
void run_stats(const Arguments& arguments);
void run_query(const Arguments& arguments);
void run_dedup(const Arguments& arguments);
void run_convert(const Arguments& arguments);
void run_serve(const Arguments& arguments);

}  // namespace command
