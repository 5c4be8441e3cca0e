#include "progress.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <stop_token>
#include <string_view>
#include <unistd.h>

#include "print.hpp"

namespace command {
namespace {

void paint_until(const std::stop_token& stop, const std::string& activity) {
  using std::chrono::steady_clock;
  constexpr std::string_view spinner = "|/-\\";
  constexpr std::chrono::milliseconds quiet_time(300);
  constexpr std::chrono::milliseconds frame_time(100);

  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  const auto stops_within = [&](std::chrono::milliseconds time) {
    return alarm.wait_for(lock, stop, time, [&stop] { return stop.stop_requested(); });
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
  if (::isatty(STDERR_FILENO) == 1) painter_ = std::jthread(paint_until, printable(activity));
}

}  // namespace command
