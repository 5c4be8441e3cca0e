#include <memory>

#include <tarn/core/first_error.hpp>
#include <tarn/ledger/replacement.hpp>

namespace tarn::detail {

void* Provisional::OldValues::at(std::size_t row) const noexcept {
  return static_cast<std::byte*>(values) + (row * column->ops().size);
}

Provisional::~Provisional() {
  FirstError later_errors;
  for (const auto& pair : traded_) {
    if (!kept_) later_errors.attempt([&] { pair.first->trade(*pair.second); });
  }
  for (const OldValues& old : refilled_) {
    ComponentColumn& column = *old.column;
    const bool goes_back = !kept_ && (old.whole || column.ops().copy == nullptr);
    if (goes_back && old.whole) later_errors.attempt([&] { column.load(nullptr); });
    for (std::size_t row = 0; row < old.count; ++row) {
      const Entity entity = column.aside->entities[row];
      if (goes_back) later_errors.attempt([&] { column.store(entity, old.at(row)); });
      if (goes_back && !column.contains(entity)) column.note_departure(entity.index());
      column.ops().destroy(column.ops(), old.at(row));
    }
  }
}

void Provisional::refill(ComponentColumn& column, FunctionRef<void()> fill) {
  const ValueOps& ops = column.ops();
  const std::size_t rows = column.indices().size();
  if (!column.aside) column.aside = std::make_unique<ComponentColumn::Aside>(world_->memory);
  std::size_t room = (rows * ops.size) + ops.alignment;
  column.aside->entities.resize_for_overwrite(rows);
  column.aside->bytes.resize_for_overwrite(room);
  void* first = column.aside->bytes.data();
  OldValues& old =
      refilled_.emplace_back(OldValues{&column, std::align(ops.alignment, 0, first, room)});
  for (; old.count < rows; ++old.count) {
    column.aside->entities[old.count] = world_->entities.at(column.indices().id_at(old.count));
    void* value = column.value_at(old.count);
    ops.copy != nullptr ? ops.copy(ops, old.at(old.count), value)
                        : ops.move(ops, old.at(old.count), value);
  }
  old.whole = true;
  fill();
}

void Provisional::expect(const ResourceSlot& staged) {
  ResourceAccess::slot_like(world_->resources, staged);
  make_room(traded_, ++expected_);
}

void Provisional::replace(ResourceSlot& staged) {
  ResourceSlot& own = *ResourceAccess::find(world_->resources, *staged.key);
  own.trade(staged);
  traded_.emplace_back(&own, &staged);
}

}  // namespace tarn::detail
