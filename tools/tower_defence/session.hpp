#pragma once

#include <cstddef>
#include <vector>

#include <tarn/schedule.hpp>

#include "components.hpp"

namespace defence {

/// A game whose player is far away. It does not wait for orders: when one comes late, it rewinds to
/// the frame that the order was for and plays the frames since then again.
class Session {
 public:
  /// An order may be up to `latency` frames late.
  Session(tarn::Executor& executor, int latency);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  /// Plays one frame.
  void advance();
  /// An order for a frame that has been played, or for the next.
  void receive(int frame, Position site);

  [[nodiscard]] int frame() const { return ledger_.resources().get<Record>().frame; }
  [[nodiscard]] int frames_replayed() const noexcept { return frames_replayed_; }
  [[nodiscard]] const tarn::Ledger& ledger() const noexcept { return ledger_; }
  [[nodiscard]] const tarn::Schedule& schedule() const noexcept { return schedule_; }

 private:
  tarn::Checkpoint& start_of(int frame) {
    return ring_[static_cast<std::size_t>(frame) % ring_.size()];
  }

  tarn::Ledger ledger_;
  tarn::Schedule schedule_;
  std::vector<tarn::Checkpoint> ring_;
  int frames_replayed_ = 0;
};

}  // namespace defence
