#include <algorithm>

#include <tarn/core/undo.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/type_registry.hpp>

namespace tarn::detail {

Backup::~Backup() = default;

Column::Column(Kind kind) noexcept : kind_(kind) {}

Column::~Column() = default;

void Column::refresh() noexcept {
  watches_writes_ = !on_add.empty() || !before_set.empty() || !on_set.empty() || rank_ == unmet;
  watches_removal_ = !on_remove.empty() || policy().on_delete_target == Cleanup::destroy;
  if (const ComponentColumn* component = as_component()) {
    watches_writes_ |= component->on_create != nullptr || component->marks_prefabs ||
                       !component->requirements().empty();
    watches_removal_ |= component->on_destroy != nullptr;
    hides_rows_ = !component->hidden().rows().empty();
  }
  registry_->refreshed(*this);
}

void Column::settle() noexcept {
  waits_ = false;
  if (RelationColumn* relation = as_relation()) {
    relation->replaces_links = false;
  } else if (const PoolEditor& pools = as_component()->pool_editor(); pools.table() != nullptr) {
    pools.table()->release_kept(pools.dropper());
  }
}

void Column::set_policy(const Policy& policy) noexcept {
  recipe.policy = policy;
  if (RelationColumn* relation = as_relation()) relation->adopt_policy();
  refresh();
}

void Column::clear() {
  if (hides_rows_) as_component()->edit_hidden([](HiddenRows& rows) { rows.clear(); });
  clear_rows();
}

void Column::reset() {
  load(nullptr);
  clear();
}

/// The masks of the page have just been copied from their union. Works them out afresh.
void Column::refine_masks(std::uint32_t index) noexcept {
  const std::uint32_t first = index - (index % slot_page);
  const std::uint32_t count = std::min(slot_page, registry_->entities().extent() - first);
  const TypeMask candidates = masks_->of(index);
  masks_->fill(first, count, 0);
  masks_->mark(index, id_);
  const auto mark_members = [&](const SparseIntSet& set, ComponentId id) {
    for (std::uint32_t at = 0; at < std::min<std::size_t>(count, set.size()); ++at) {
      const std::uint32_t one = set.size() < count ? set.id_at(at) : first + at;
      if (one - first < count && set.contains(one)) masks_->mark(one, id);
    }
  };
  registry_->for_each_in(candidates, [&](const Column& column) {
    // A row that waits in the queue is in no set yet.
    for (std::uint32_t at = 0; column.waits() && at < count; ++at)
      masks_->mark(first + at, column.id());
    mark_members(column.indices(), column.id());
    if (const RelationColumn* relation = column.as_relation()) {
      mark_members(relation->links().targets(), column.id());
    }
  });
}

void Column::show_departed(std::uint32_t index) noexcept {
  as_component()->edit_hidden([index](HiddenRows& rows) { rows.show(index); });
}

ComponentColumn::ComponentColumn(const ValueOps& ops, Memory memory) noexcept
    : Column(Kind::component), ops_(&ops), hidden_(memory) {}

ComponentColumn::~ComponentColumn() = default;

void ComponentColumn::require(ComponentColumn& required) {
  requirements_.push_back(&required);
  required.is_required_ = true;
  refresh();
}

void ComponentColumn::forget_requirements() noexcept {
  requirements_.clear();
  refresh();
  if (!std::exchange(is_required_, false)) return;
  for (const auto& column : registry().all()) {
    ComponentColumn* other = column->as_component();
    if (other != nullptr && std::erase(other->requirements_, this) != 0) other->refresh();
  }
}

void ComponentColumn::edit_hidden(FunctionRef<void(HiddenRows&)> edit) {
  const Undo settle([this, were_none = hidden_.rows().empty()] {
    if (hidden_.rows().empty() != were_none) refresh();
  });
  edit(hidden_);
}

}  // namespace tarn::detail
