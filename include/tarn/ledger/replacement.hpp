// How `load` and `restore` replace all that a ledger holds, or else nothing.
//
// They first do whatever may fail, beside the old contents: they fill spare columns, or make room in
// the ledger's own. What is left cannot fail, but for two things that can only change in place: a
// custom storage, and a resource, whose address must last. Those go first, through `Provisional`.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Changes that are taken back at its end, unless it is told to `keep` them.
class Provisional {
 public:
  explicit Provisional(World& world) noexcept;
  Provisional(const Provisional&) = delete;
  Provisional& operator=(const Provisional&) = delete;
  ~Provisional();

  /// Sets the column's values aside, and runs `fill`, which replaces them. They go back through
  /// the storage's `set`, so one that throws then too is left without the rest.
  void refill(ComponentColumn& column, FunctionRef<void()> fill);
  /// Gives the ledger's resource of that type the value in `staged`, which must outlast this.
  void replace(ResourceSlot& staged);

  void keep() noexcept { kept_ = true; }

 private:
  struct OldValues {
    ComponentColumn* column;
    std::vector<std::pair<Entity, ValueBox>> rows{};
    bool whole = false;
  };

  World* world_;
  std::vector<OldValues> refilled_;
  std::vector<std::pair<ResourceSlot*, ResourceSlot*>> traded_;
  bool kept_ = false;
};

}  // namespace tarn::detail
