#include "progress.hpp"

#include <chrono>
#include <cstdio>
#include <string_view>

#include "platform.hpp"
#include "print.hpp"

namespace command {
namespace {

void paint_until(const std::future<void>& stop, const std::string& activity) {
  using std::chrono::steady_clock;
  constexpr std::string_view spinner = "|/-\\";
  constexpr std::chrono::milliseconds quiet_time(300);
  constexpr std::chrono::milliseconds frame_time(100);

  const auto stops_within = [&](std::chrono::milliseconds time) {
    return stop.wait_for(time) == std::future_status::ready;
  };

  const steady_clock::time_point start = steady_clock::now();
  if (stops_within(quiet_time)) return;
  std::size_t frame = 0;
  do {
    const std::chrono::duration<double> elapsed = steady_clock::now() - start;
    std::fprintf(stderr, "\r%c %.60s (%.1f s)\x1B[K", spinner[frame++ % spinner.size()],
                 activity.c_str(), elapsed.count());
  } while (!stops_within(frame_time));
  std::fputs("\r\x1B[K", stderr);
}

}  // namespace

Progress::Progress(const std::string& activity) {
  if (!errors_go_to_terminal()) return;
  painter_ = std::async(std::launch::async, paint_until, stop_.get_future(), printable(activity));
}

}  // namespace command
