#pragma once

#include <vector>

#include <tarn/core/first_error.hpp>

#include "fitting.hpp"

namespace tarn::detail::changes {

/// What the hooks are to hear of a fitted patch. Each step runs for all types before the next, in
/// the order in which the ledger met them.
class PatchHooks {
 public:
  explicit PatchHooks(const Fitting& fitting);

  [[nodiscard]] bool empty() const noexcept {
    return leaving_.empty() && arriving_.empty() && written_.empty();
  }

  /// Runs `before_set` for the values that change, and throws if one refuses.
  void ask() const;
  void tell_removals(FirstError& errors) const noexcept;
  void tell_adds(FirstError& errors) const noexcept { tell_adds(arriving_, errors); }
  void tell_sets(FirstError& errors) const noexcept;
  /// For a patch that has failed after `tell_removals`: those are added again.
  void take_back_removals() noexcept;

 private:
  struct Written : Item {
    const void* incoming;
  };

  void list(const TypeChanges& changes, const Destination& destination);
  void list_members(const TypeChanges& changes, const Destination& destination);
  [[nodiscard]] Event event_of(const Item& item) const;
  void tell_adds(const std::vector<Item>& items, FirstError& errors) const noexcept;
  void tell_set(const Item& item, FirstError& errors) const noexcept;

  const Fitting& fitting_;
  std::vector<Item> leaving_;
  std::vector<Item> arriving_;
  std::vector<Written> written_;
};

}  // namespace tarn::detail::changes
