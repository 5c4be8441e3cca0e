#include <exception>
#include <iostream>
#include <optional>

#include "console/command_line.hpp"
#include "display.hpp"
#include "options.hpp"
#include "session.hpp"

namespace defence {
namespace {

/// The player, who asks for a tower every few seconds, all along the road.
std::optional<Position> order_at(int frame) {
  constexpr int pause = 7 * frames_per_second;
  if (frame <= 0 || frame % pause != 0) return std::nullopt;
  return Position{8.0 + (frame / pause * 17 % 45)};
}

void play(const Options& options) {
  const auto executor = tarn::make_executor(static_cast<std::size_t>(options.threads));
  Session session(*executor, options.latency);

  // It goes on past the last frame, until the orders that are under way have arrived.
  const int frames = options.seconds * frames_per_second;
  for (int now = 0; now < frames + options.latency; ++now) {
    const int sent = now - options.latency;
    if (const auto site = order_at(sent)) session.receive(sent, *site);
    if (now >= frames) continue;
    session.advance();
    if (session.frame() % (5 * frames_per_second) == 0) draw(std::cout, session.ledger());
  }

  if (options.timings) std::cout << '\n' << session.schedule();
  const auto& record = session.ledger().resources().get<Record>();
  std::cout << '\n'
            << record.frame << " frames, " << session.frames_replayed() << " played again\n"
            << "kills " << record.kills << ", defeats " << record.defeats << ", checksum "
            << std::hex << checksum(session.ledger()) << '\n';
}

}  // namespace
}  // namespace defence

int main(int argc, char** argv) {
  try {
    if (const auto options = defence::parse_options({argv + 1, argv + argc}))
      defence::play(*options);
    return std::cout.flush() ? 0 : 1;
  } catch (const console::UsageError& error) {
    std::cerr << "tarn-tower-defence: " << error.what() << "; see --help\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "tarn-tower-defence: " << error.what() << '\n';
    return 1;
  }
}
