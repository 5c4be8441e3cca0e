// Makes a scattered chunk of those entities of a batch that pass some tests.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include <tarn/query/plan.hpp>

namespace tarn::detail {

/// The buffer has a batch of words for the ids, then one for the rows of each lane.
class Sieve {
 public:
  // NOLINTNEXTLINE(*-member-init): both arrays are written before they are read
  Sieve(std::uint32_t* buffer, std::size_t count) noexcept : buffer_(buffer), count_(count) {
    std::fill_n(keep_.begin(), count, 1);
  }

  [[nodiscard]] std::uint32_t* rows(const Plan::Probe& probe) noexcept {
    const bool has_lane = probe.lane != Plan::Probe::no_lane;
    return has_lane ? &buffer_[(probe.lane + 1UL) * batch_size] : unused_.data();
  }

  void look_up(const Plan& plan, const Plan::Probe& probe) noexcept {
    std::uint32_t* found = rows(probe);
    plan.rows_of(probe.source, {buffer_, count_}, found);
    if (!probe.required) return;
    for (std::size_t at = 0; at < count_; ++at) keep_[at] &= found[at] != no_row ? 1U : 0U;
  }

  void keep_where(const auto& passes) noexcept {
    for (std::size_t at = 0; at < count_; ++at) keep_[at] &= passes(buffer_[at]) ? 1U : 0U;
  }

  [[nodiscard]] Chunk finish(std::size_t lanes) noexcept {
    const auto size = std::accumulate(keep_.begin(), keep_.begin() + count_, std::uint32_t{0});
    for (std::size_t lane = 0; size != count_ && lane <= lanes; ++lane) {
      std::uint32_t* words = &buffer_[lane * batch_size];
      for (std::size_t at = 0, kept = 0; at < count_; kept += keep_[at++]) words[kept] = words[at];
    }
    return {.ids = buffer_, .rows = buffer_ + batch_size, .size = size, .stride = batch_size};
  }

 private:
  std::uint32_t* buffer_;
  std::size_t count_;
  std::array<std::uint32_t, batch_size> keep_;
  std::array<std::uint32_t, batch_size> unused_;
};

}  // namespace tarn::detail
