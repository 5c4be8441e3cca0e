// How `load` and `restore` replace all that a ledger holds, or else nothing.
//
// They first do whatever may fail, beside the old contents: they fill spare columns, or make room
// in the ledger's own. What is left cannot fail, but for two things that can only change in place:
// a custom storage, and a resource, whose address must last. Those go first, through `Provisional`.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <tarn/core/function_ref.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Changes that are taken back at its end, unless it is told to `keep` them.
class Provisional {
 public:
  explicit Provisional(World& world) noexcept : world_(&world) {}
  Provisional(const Provisional&) = delete;
  Provisional& operator=(const Provisional&) = delete;
  ~Provisional();

  /// Sets the column's values aside, and runs `fill`, which replaces them. They go back through
  /// the storage's `set`, so one that throws then too is left without the rest.
  void refill(ComponentColumn& column, FunctionRef<void()> fill);
  /// Takes the memory that `replace` needs.
  void expect(const ResourceSlot& staged);
  /// Gives the ledger's resource of that type the value in `staged`, which must outlast this.
  void replace(ResourceSlot& staged);

  void keep() noexcept { kept_ = true; }

 private:
  struct OldValues {
    [[nodiscard]] void* at(std::size_t row) const noexcept;

    ComponentColumn* column;
    void* values;  // in its `aside`
    std::size_t count = 0;
    bool whole = false;
  };

  World* world_;
  boost::container::small_vector<OldValues, 16> refilled_;
  std::vector<std::pair<ResourceSlot*, ResourceSlot*>> traded_;
  std::size_t expected_ = 0;
  bool kept_ = false;
};

}  // namespace tarn::detail
