#include <tarn/ledger/ledger.hpp>
#include <tarn/schedule/remainders.hpp>

namespace tarn {

Remainders::Remainders(const Ledger& ledger) noexcept
    : world_(&detail::LedgerAccess::world(ledger)) {}

double Remainders::of(std::string_view stage) const {
  if (const double* remainder = world_->clocks.find(stage)) return *remainder;
  if (world_->clocks.names().empty()) return 0;
  detail::raise(ErrorCode::missing, {"there is no stage \"", stage, "\" with a fixed step"});
}

}  // namespace tarn
