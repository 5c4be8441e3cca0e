#include <algorithm>
#include <utility>

#include <tarn/state/stage_clocks.hpp>

namespace tarn::detail {
namespace {

std::size_t place_among(std::span<const std::string> names, std::string_view name) noexcept {
  const auto found = std::ranges::lower_bound(names, name, std::less{});
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace

StageClocks::StageClocks(std::vector<std::string> names, std::span<const double> remainders)
    : names_(std::make_shared<const std::vector<std::string>>(std::move(names))) {
  for (const double remainder : remainders) remainders_.push_back(remainder);
}

const double* StageClocks::find(std::string_view stage) const noexcept {
  const std::size_t place = place_among(names(), stage);
  return place < names().size() && names()[place] == stage ? &remainders_[place] : nullptr;
}

double& StageClocks::operator[](std::string_view stage) {
  const std::size_t place = place_among(names(), stage);
  if (find(stage) == nullptr) {
    std::vector<std::string> more(names().begin(), names().end());
    std::vector<double> remainders(remainders_.begin(), remainders_.end());
    more.emplace(more.begin() + static_cast<std::ptrdiff_t>(place), stage);
    remainders.insert(remainders.begin() + static_cast<std::ptrdiff_t>(place), 0);
    *this = StageClocks(std::move(more), remainders);
  }
  return remainders_[place];
}

}  // namespace tarn::detail
