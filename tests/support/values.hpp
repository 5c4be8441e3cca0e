// The awkward types, bound to storages: `MoveOnly<>` is plain in a Ledger, `MoveOnly<InPools>` is
// pooled. Each is built from an int and gives it back as `number()`.
#pragma once

#include <tarn/fwd.hpp>
#include <tarn/testing/dice.hpp>
#include <tarn/testing/values.hpp>

namespace tarn::test {

using conformance::census;
using conformance::Census;
using conformance::Dice;
using conformance::Empty;
using conformance::Immovable;
using conformance::MoveOnly;
using conformance::NoDefault;
using conformance::OverAligned;
using conformance::Plain;
using conformance::Text;
using conformance::Throwing;

template <Dedup dedup>
struct PooledFamily {
  template <class T>
  using storage = PooledComponent<T, dedup>;
};

struct StableFamily {
  template <class T>
  using storage = StableComponent<T>;
};

using InPools = conformance::StoredIn<PooledFamily<Dedup::on_request>>;
using InInternedPools = conformance::StoredIn<PooledFamily<Dedup::on_write>>;
using InStable = conformance::StoredIn<StableFamily>;

}  // namespace tarn::test
