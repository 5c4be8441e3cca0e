#include "display.hpp"

#include <bit>
#include <iomanip>
#include <ostream>
#include <string>

#include "components.hpp"

namespace defence {

void draw(std::ostream& out, const tarn::Ledger& ledger) {
  std::string road(static_cast<std::size_t>(road_length), '.');
  int batches = 0;
  // Where a renderer would bind each material once, and then draw all that has it.
  ledger.query<const Position>().each_pool<Material>([&](const Material& material, auto members) {
    ++batches;
    members.each([&](const Position& position) {
      road.at(static_cast<std::size_t>(position.metres)) = material.glyph;
    });
  });

  const auto& attempt = ledger.resources().get<Attempt>();
  out << std::setw(4) << ledger.resources().get<Record>().frame / frames_per_second << " s  "
      << road << "  wave " << attempt.wave << ", lives " << attempt.lives << ", gold "
      << attempt.gold << ", batches " << batches << '\n';
}

std::uint64_t checksum(const tarn::Ledger& ledger) {
  std::uint64_t sum = 0;
  const auto add = [&sum](double value) {
    sum = std::rotl((sum ^ std::bit_cast<std::uint64_t>(value)) * 0x9E37'79B9'7F4A'7C15U, 23);
  };
  const auto& attempt = ledger.resources().get<Attempt>();
  for (const int count : {attempt.wave, attempt.lives, attempt.gold}) add(count);
  for (const auto [entity, position, health] :
       ledger.query<const Position, tarn::Optional<const Health>>()) {
    add(entity.index());
    add(entity.generation());
    add(position.metres);
    if (health != nullptr) add(health->left);
  }
  return sum;
}

}  // namespace defence
