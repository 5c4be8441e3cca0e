#include <algorithm>

#include <tarn/schedule/access.hpp>

namespace tarn::detail {

bool Access::conflicts_with(const Access& other) const noexcept {
  return disturbs(other) || other.disturbs(*this);
}

bool Access::disturbs(const Access& other) const noexcept {
  const auto other_uses = [&other](const Use& mine) {
    return other.reads_everything_ || std::ranges::any_of(other.uses_, [&mine](const Use& theirs) {
             return theirs.kind == mine.kind && same_type(*theirs.type, *mine.type);
           });
  };
  return takes_ledger_ ||
         std::ranges::any_of(uses_, [&](const Use& use) { return use.writes && other_uses(use); });
}

}  // namespace tarn::detail
