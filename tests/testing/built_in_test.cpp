#include <tarn/keys.hpp>
#include <tarn/testing/conformance.hpp>

#include "support/values.hpp"

namespace tarn::test::built_in {

TARN_CONFORMANCE_SUITE(DenseConforms, Component);
TARN_CONFORMANCE_SUITE(StableConforms, StableComponent);
TARN_CONFORMANCE_SUITE(PooledConforms, PooledComponent);

TARN_CONFORMANCE_SUITE_FOR(InterningConforms,
                           PooledComponent<Throwing<InInternedPools>, Dedup::on_write>);
TARN_CONFORMANCE_SUITE_FOR(DenseBoolConforms, Component<bool>);
TARN_CONFORMANCE_SUITE_FOR(PooledBoolConforms, PooledComponent<bool>);

template <template <auto> class Key>
struct Keyed {
  int number;
  bool operator==(const Keyed&) const = default;
  using tarn_index = Key<&Keyed::number>;
};
TARN_CONFORMANCE_SUITE_FOR(EqualKeyConforms, IndexedComponent<Keyed<EqualKey>>);
TARN_CONFORMANCE_SUITE_FOR(RangeKeyConforms, IndexedComponent<Keyed<RangeKey>>);

}  // namespace tarn::test::built_in
