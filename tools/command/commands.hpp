// Each command prints its result on standard output, and throws to fail.
#pragma once

#include <string>
#include <string_view>

#include <tarn/inspect/json.hpp>

#include "arguments.hpp"

namespace command {

namespace inspect = tarn::detail::inspect;

void run_help(const Arguments& arguments);
void run_version(const Arguments& arguments);
void run_stats(const Arguments& arguments);
void run_query(const Arguments& arguments);
void run_dedup(const Arguments& arguments);
void run_convert(const Arguments& arguments);
void run_serve(const Arguments& arguments);

}  // namespace command
