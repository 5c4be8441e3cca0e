// For libFuzzer: the readers of JSON saves and of prefab files.
#include "io/sample.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace tarn::test::saved;
  if (!try_save({bytes, size})) try_prefab({bytes, size});
  return 0;
}
