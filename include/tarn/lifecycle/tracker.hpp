#pragma once

#include <array>
#include <memory>
#include <type_traits>

#include <tarn/ledger/ledger.hpp>
#include <tarn/state/connection.hpp>
#include <tarn/state/entity_set.hpp>
#include <tarn/state/options.hpp>

namespace tarn {

/// One reader's record of what has happened to one type of component since it last called `clear`:
/// the net effect, so an entity is in at most one of the three sets. It hears what hooks hear, at
/// O(1) for each change. `restore` counts as removing every value and setting the restored ones.
///
/// The sets are live views, also for `Query::among`. The tracker follows a move of the ledger, and
/// may outlive it; so its sets are on the heap, not in the ledger's memory resource.
class [[nodiscard]] Tracker {
 public:
  /// Tracks nothing, as does one that has been moved from.
  Tracker() noexcept = default;
  Tracker(detail::World& world, detail::ComponentColumn& column);

  /// They have the component, and did not.
  [[nodiscard]] EntitySetView added() const noexcept;
  /// They have it and had it, and it has been written, or removed and added again.
  [[nodiscard]] EntitySetView changed() const noexcept;
  /// They had it, and do not. Some may not be alive.
  [[nodiscard]] EntitySetView removed() const noexcept;

  void clear() noexcept;

 private:
  struct Changes;

  [[nodiscard]] EntitySetView view(detail::EntitySet Changes::* set) const noexcept;

  std::shared_ptr<Changes> changes_;  // views share it
  std::array<ScopedConnection, 7> connections_;
};

/// Starts with nothing to report, whatever entities have a `T` already.
template <class T>
Tracker track(Ledger& ledger) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  return {world, detail::column_for<std::remove_const_t<T>>(world)};
}

/// Throws if `component` is the id of a relation.
Tracker track(Ledger& ledger, ComponentId component);

}  // namespace tarn
