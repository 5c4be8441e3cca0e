#include <algorithm>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/type_registry.hpp>

namespace tarn::detail {

TypeRegistry::TypeRegistry(EntityTable& entities, Memory memory)
    : by_key_(memory), entities_(&entities) {}

TypeRegistry::~TypeRegistry() {
  // A listener or a value may own a connection to a column that has ended before it.
  for (const auto& column : columns_) {
    for (Signal* signal :
         {&column->on_add, &column->before_set, &column->on_set, &column->on_remove}) {
      signal->disconnect_all();
    }
  }
}

Column* TypeRegistry::find(std::string_view name) const noexcept {
  const auto found = std::ranges::find(columns_, name, &Column::name);
  return found != columns_.end() ? found->get() : nullptr;
}

Column& TypeRegistry::at(ComponentId id) const {
  const auto index = static_cast<std::size_t>(id);
  if (index >= columns_.size()) {
    raise(ErrorCode::registration, {"this ledger has no type with the id ", std::to_string(index)});
  }
  return *columns_[index];
}

Column& TypeRegistry::add(std::unique_ptr<Column> column, Recipe recipe) {
  entities_->masks().widen(columns_.size() + 1);
  make_room(columns_, columns_.size() + 1);
  if (recipe.key != nullptr) by_key_.insert(*recipe.key, column.get());

  column->id_ = static_cast<ComponentId>(columns_.size());
  column->registry_ = this;
  column->recipe = std::move(recipe);
  Column& added = *columns_.emplace_back(std::move(column));
  if (RelationColumn* relation = added.as_relation()) relation->adopt_policy();
  added.refresh();
  FirstError errors;
  on_register.emit({.value = &added}, errors);
  errors.rethrow();
  return added;
}

void TypeRegistry::refreshed(const Column& column) noexcept {
  const TypeMask bit = TypeMask{1} << bit_of(column.id());
  watching_removal_ &= ~bit;
  for_each_in(bit, [&](const Column& sharer) {
    if (sharer.watches_removal()) watching_removal_ |= bit;
  });
  ++epoch_;
}

std::size_t TypeRegistry::memory_usage() const noexcept {
  std::size_t bytes = by_key_.memory_usage() + heap_bytes(columns_);
  for (const auto& column : columns_) {
    bytes += column->memory_usage();
    if (const ComponentColumn* component = column->as_component()) {
      bytes += component->hidden.memory_usage();
    }
  }
  return bytes;
}

}  // namespace tarn::detail
