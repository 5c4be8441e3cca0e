// The awkward types, bound to storages: `MoveOnly<>` is plain in a Ledger, `MoveOnly<InPools>` is
// pooled. Each is built from an int and gives it back as `number()`.
#pragma once

#include <tarn/fwd.hpp>
#include <tarn/testing/dice.hpp>
#include <tarn/testing/values.hpp>

namespace tarn::test {

using detail::conformance::census;
using detail::conformance::Census;
using detail::conformance::Dice;
using detail::conformance::Empty;
using detail::conformance::Immovable;
using detail::conformance::MoveOnly;
using detail::conformance::NoDefault;
using detail::conformance::OverAligned;
using detail::conformance::Plain;
using detail::conformance::Text;
using detail::conformance::Throwing;

template <Dedup dedup>
struct PooledFamily {
  template <class T>
  using storage = PooledComponent<T, dedup>;
};

struct StableFamily {
  template <class T>
  using storage = StableComponent<T>;
};

using InPools = detail::conformance::StoredIn<PooledFamily<Dedup::on_request>>;
using InInternedPools = detail::conformance::StoredIn<PooledFamily<Dedup::on_write>>;
using InStable = detail::conformance::StoredIn<StableFamily>;

}  // namespace tarn::test
