// Stops the compiler with one message if the language is too old. Each entry header starts here.
#pragma once

#include <tarn/core/platform.h>

#if TARN_CPLUSPLUS < 202002L
// A missing file is fatal. After `#error` the compiler would go on, and bury it under hundreds.
#include "tarn needs C++20 or later: compile with -std=c++20, or set Meson's cpp_std=c++20"
#endif
