// The C library's allocator, made to treat every side alike.
//
// By default glibc raises its mmap and trim thresholds as large blocks are freed, so whether a
// workload pays for page faults depends on what ran before it. Both modes here fix the thresholds.
#pragma once

#include <cstddef>

namespace tarn::bench {

/// Touches `bytes` of heap, and from now on gives none back: a program that has run for a while.
void use_warm_heap(std::size_t bytes);

/// From now on large blocks come from the kernel and return to it: a program that has just begun.
void use_cold_heap();

/// Bytes in use, with the allocator's own headers and rounding.
[[nodiscard]] std::size_t heap_in_use();

}  // namespace tarn::bench
