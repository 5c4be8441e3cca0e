#include "harness/workload.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace tarn::bench {
namespace {

std::vector<Side>& all_sides() {
  static std::vector<Side> sides;
  return sides;
}

}  // namespace

Input::Input(std::size_t entities, std::size_t values)
    : size(entities), distinct(values), shuffled(entities), choice(entities) {
  std::mt19937_64 random(entities);
  std::iota(shuffled.begin(), shuffled.end(), 0U);
  std::ranges::shuffle(shuffled, random);
  for (std::size_t at = 0; at < size; ++at) choice[at] = static_cast<std::uint32_t>(at % distinct);
  std::ranges::shuffle(choice, random);
}

Sides::Sides(std::initializer_list<Side> sides) { all_sides().insert(all_sides().end(), sides); }

const Side* find_side(std::string_view workload, std::string_view name, std::size_t size) {
  for (const Side& side : all_sides()) {
    if (side.workload == workload && side.name == name && size <= side.max_size) return &side;
  }
  return nullptr;
}

}  // namespace tarn::bench
