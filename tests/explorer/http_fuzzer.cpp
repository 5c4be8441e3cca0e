// For libFuzzer: all that a client can send on one connection.
#include "http_trial.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  tarn::test::serving::try_http({bytes, size});
  return 0;
}
