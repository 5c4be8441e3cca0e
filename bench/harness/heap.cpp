#include "harness/heap.hpp"

#include <malloc.h>
#include <vector>

#include <benchmark/benchmark.h>

namespace tarn::bench {

void use_warm_heap(std::size_t bytes) {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  std::vector<char> touched(bytes, 1);
  benchmark::DoNotOptimize(touched.data());
}

void use_cold_heap() {
  constexpr int initial_threshold = 128 * 1024;
  mallopt(M_MMAP_THRESHOLD, initial_threshold);
  mallopt(M_TRIM_THRESHOLD, initial_threshold);
}

std::size_t heap_in_use() {
  const auto info = mallinfo2();
  return info.uordblks + info.hblkhd;
}

}  // namespace tarn::bench
