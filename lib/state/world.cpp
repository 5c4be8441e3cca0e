#include <string>
#include <utility>

#include <tarn/state/relation_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

World::World(Memory source)
    : memory(source),
      entities(source),
      queue(*this, source),
      resources(queue, modules, source),
      types(entities, modules, source),
      requests(source) {}

World::~World() {
  if (identity) *identity = false;
}

Column& World::add_column(Recipe recipe) {
  queue.check_not_frozen(recipe.name);
  std::unique_ptr<Column> column = recipe.make(recipe, memory);
  return types.add(std::move(column), std::move(recipe));
}

void raise_needs_arguments(std::string_view type) {
  raise(ErrorCode::registration,
        {"the storage of ", type, " needs arguments: call register_storage first"});
}

void refuse_relation(const World& world, std::string_view type, const TypeKey& relation) {
  const bool is_builtin = builtin_link(&relation) != BuiltinLink::none;
  if (!is_builtin && world.types.find(relation) == nullptr) return;
  raise(ErrorCode::invalid_argument,
        {type, " is a relation, not a component: use relation<", type, ">()"});
}

Column& meet_component(World& world, const TypeKey& key, const TypeKey& relation,
                       decltype(Recipe::make) make) {
  if (Column* known = world.types.find(key)) return world.meet(*known);
  refuse_relation(world, key.name, relation);
  return world.add_column({.key = &key, .name = std::string(key.name), .make = make});
}

}  // namespace tarn::detail
