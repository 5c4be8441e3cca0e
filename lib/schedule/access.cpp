#include <algorithm>

#include <tarn/schedule/access.hpp>

namespace tarn::detail {

void Access::add_reads(const Access& reader) {
  uses_.insert(uses_.end(), reader.uses_.begin(), reader.uses_.end());
  reads_everything_ |= reader.reads_everything_;
}

bool Access::writes() const noexcept {
  return takes_ledger_ || std::ranges::any_of(uses_, &Use::writes);
}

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
