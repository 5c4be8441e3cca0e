#include <tarn/state/column.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/type_registry.hpp>

namespace tarn::detail {

Backup::~Backup() = default;

Column::Column(Kind kind) noexcept : kind_(kind) {}

Column::~Column() = default;

void Column::refresh() noexcept {
  const auto is_solo = [](const Signal& signal) { return signal.empty() || signal.soloist(); };
  needs_batch_ = !before_set.empty() || !is_solo(on_add) || !is_solo(on_set);
  bool cleans_up = policy().on_delete_target == Cleanup::destroy;
  if (const ComponentColumn* component = as_component()) {
    needs_batch_ |= component->on_create != nullptr || component->after_add != nullptr ||
                    !component->requirements.empty();
    cleans_up |= component->on_destroy != nullptr || !component->hidden.rows().empty();
  }
  watches_writes_ = needs_batch_ || !on_add.empty() || !on_set.empty();
  watches_removal_ = cleans_up || !on_remove.empty();
  soloists_ = {.add = on_add.soloist(),
               .set = on_set.soloist(),
               .remove = cleans_up ? nullptr : on_remove.soloist()};
  registry_->refreshed(*this);
}

ComponentColumn::ComponentColumn(const ValueOps& ops, Memory memory) noexcept
    : Column(Kind::component), hidden(memory), ops_(&ops) {}

ComponentColumn::~ComponentColumn() = default;

}  // namespace tarn::detail
