#pragma once

#include <cstddef>
#include <memory>

#include <tarn/core/memory.hpp>
#include <tarn/fwd.hpp>

namespace tarn {
namespace detail {
struct Snapshot;
}  // namespace detail

/// A copy of all that a Ledger holds but its listeners and transient resources, for `restore`. It
/// does not depend on that ledger, and can be restored any number of times, into any ledger.
class Checkpoint {
 public:
  /// Holds nothing, until `Ledger::checkpoint` overwrites it.
  Checkpoint() noexcept;
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  /// Whether there is nothing to restore. A checkpoint of an empty ledger is not empty.
  [[nodiscard]] bool empty() const noexcept;
  /// Heap bytes, counted as `Ledger::memory_usage` counts them.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  friend Ledger;
  friend class StateRef;

  std::unique_ptr<detail::Snapshot> snapshot_;
};

}  // namespace tarn
