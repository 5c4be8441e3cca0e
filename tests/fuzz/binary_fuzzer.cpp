// For libFuzzer: the reader of binary saves. Each input gets its checksum put right first.
#include "io/sample.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace tarn::test::saved;
  try_save(resealed({bytes, size}));
  return 0;
}
