#include <tarn/core/first_error.hpp>
#include <tarn/ledger/replacement.hpp>

namespace tarn::detail {

Provisional::Provisional(World& world) noexcept : world_(&world) {}

Provisional::~Provisional() {
  if (kept_) return;
  FirstError later_errors;
  for (const auto& pair : traded_) later_errors.attempt([&] { pair.first->trade(*pair.second); });
  for (const OldValues& old : refilled_) {
    if (!old.whole && old.column->ops().copy != nullptr) continue;  // it has only been read
    if (old.whole) later_errors.attempt([&] { old.column->load(nullptr); });
    for (const auto& row : old.rows) {
      if (later_errors.attempt([&] { old.column->store(row.first, row.second.get()); })) continue;
      if (!old.column->contains(row.first)) old.column->note_departure(row.first.index());
    }
  }
}

void Provisional::refill(ComponentColumn& column, FunctionRef<void()> fill) {
  const ValueOps& ops = column.ops();
  OldValues& old = refilled_.emplace_back(OldValues{&column});
  old.rows.reserve(column.indices().size());
  for (std::size_t row = 0; row < column.indices().size(); ++row) {
    void* value = column.value_at(row);
    old.rows.emplace_back(world_->entities.at(column.indices().id_at(row)),
                          ops.copy != nullptr ? ValueBox(ops, value) : ValueBox::moved_from(ops, value));
  }
  old.whole = true;
  fill();
}

void Provisional::replace(ResourceSlot& staged) {
  ResourceSlot& own = ResourceAccess::slot_like(world_->resources, staged);
  make_room(traded_, traded_.size() + 1);
  own.trade(staged);
  traded_.emplace_back(&own, &staged);
}

}  // namespace tarn::detail
