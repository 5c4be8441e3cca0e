#include "session.hpp"

#include "level.hpp"
#include "systems.hpp"

namespace defence {

Session::Session(tarn::Executor& executor, int latency)
    : schedule_(make_schedule()), ring_(static_cast<std::size_t>(latency) + 1) {
  ledger_.set_executor(executor);
  set_up_level(ledger_);
}

void Session::advance() {
  ledger_.checkpoint(start_of(frame()));
  schedule_.run(ledger_, tarn::Seconds(1.0 / frames_per_second));
}

void Session::receive(int frame, Position site) {
  ledger_.resources().get<Orders>().by_frame[frame] = site;
  const int present = this->frame();
  if (frame == present) return;

  ledger_.restore(start_of(frame));
  while (this->frame() != present) advance();
  frames_replayed_ += present - frame;
}

}  // namespace defence
