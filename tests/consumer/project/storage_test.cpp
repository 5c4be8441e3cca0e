#include <tarn/tarn.hpp>
#include <tarn/testing/conformance.hpp>

template <>
struct tarn::conformance_traits<tarn::Component<int>> {
  static int make_value(int number) { return number; }
};

TARN_CONFORMANCE_SUITE_FOR(Integers, tarn::Component<int>);
