#include <tarn/state/column.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/type_registry.hpp>

namespace tarn::detail {

Backup::~Backup() = default;

Column::Column(Kind kind) noexcept : kind_(kind) {}

Column::~Column() = default;

void Column::refresh() noexcept {
  needs_batch_ = !before_set.empty() || on_add.has(Role::observer);
  watches_removal_ = !on_remove.empty() || policy().on_delete_target == Cleanup::destroy;
  if (const ComponentColumn* component = as_component()) {
    needs_batch_ |= component->on_create != nullptr || component->after_add != nullptr ||
                    !component->requirements.empty();
    watches_removal_ |= component->on_destroy != nullptr || !component->hidden.rows().empty();
  }
  watches_writes_ = needs_batch_ || !on_add.empty() || !on_set.empty();
  registry_->refreshed(*this);
}

ComponentColumn::ComponentColumn(const ValueOps& ops, Memory memory) noexcept
    : Column(Kind::component), hidden(memory), ops_(&ops) {}

ComponentColumn::~ComponentColumn() = default;

}  // namespace tarn::detail
