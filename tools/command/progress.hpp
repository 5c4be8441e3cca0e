#pragma once

#include <future>
#include <string>

namespace command {

/// While it lasts, a line on standard error says what is going on and for how long it has. That is
/// only on a terminal, and only for work that takes a while; the line is wiped at the end.
class Progress {
 public:
  explicit Progress(const std::string& activity);

 private:
  std::future<void> painter_;  // its end waits for the thread
  std::promise<void> stop_;    // which the end of this, just before, stops
};

/// What `work` returns.
template <class Work>
auto with_progress(const std::string& activity, const Work& work) {
  const Progress progress(activity);
  return work();
}

}  // namespace command
