#include <tarn/state/declaration.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {

EntityFields::EntityFields(const Column& column) noexcept
    : description_(column.recipe.description.get()), ops_(&ops_of(column)) {}

EntityFields::operator bool() const noexcept {
  return description_ != nullptr ? description_->holds_entities() : ops_->visit_entities != nullptr;
}

void EntityFields::visit(void* value, FunctionRef<void(Entity&)> visit) const {
  if (!*this) return;
  description_ != nullptr ? void(description_->visit_entities(value, visit))
                          : ops_->visit_entities(value, visit);
}

bool EntityFields::any(const void* value, FunctionRef<bool(Entity)> test) const {
  if (!*this) return false;
  if (description_ != nullptr) return description_->any_entity(value, test);
  bool found = false;
  ValueBox::Room room;
  visit(ValueBox(*ops_, value, room.of(*ops_)).get(),
        [&](const Entity& entity) { found = found || test(entity); });
  return found;
}

}  // namespace tarn::detail
