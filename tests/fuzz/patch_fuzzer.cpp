// For libFuzzer: the reader of patches, and `apply`. Each input is the body of a patch.
#include "io/sample.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace tarn::test::saved;
  try_patch(sealed_patch({bytes, size}));
  return 0;
}
