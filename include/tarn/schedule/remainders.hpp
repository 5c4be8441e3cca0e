#pragma once

#include <string_view>

#include <tarn/core/platform.h>
#include <tarn/fwd.hpp>

namespace tarn {
namespace detail {
struct World;
}  // namespace detail

/// How far a ledger is into the next step of each stage that has a fixed one, for interpolation. A
/// system can take one. It is good for as long as the ledger.
class TARN_DETAIL_HANDLE Remainders {
 public:
  explicit Remainders(const Ledger& ledger) noexcept;
  explicit Remainders(const detail::World& world) noexcept : world_(&world) {}

  /// From 0 to below 1. Once a schedule with a fixed stage has run, another name throws.
  [[nodiscard]] double of(std::string_view stage) const;

 private:
  const detail::World* world_;
};

}  // namespace tarn
