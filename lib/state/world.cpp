#include <string>
#include <utility>

#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

World::World(Memory source)
    : memory(source),
      entities(source),
      queue(*this, source),
      resources(queue, modules, source),
      types(entities, modules, source),
      requests(source) {}

World::~World() = default;

Column& World::add_column(Recipe recipe) {
  queue.check_writable(recipe.name);
  std::unique_ptr<Column> column = recipe.make(recipe, memory);
  return types.add(std::move(column), std::move(recipe));
}

void raise_needs_arguments(std::string_view type) {
  raise(ErrorCode::registration,
        {"the storage of ", type, " needs arguments: call register_storage first"});
}

Column& add_column(World& world, const TypeKey& key, decltype(Recipe::make) make) {
  return world.add_column({.key = &key, .name = std::string(key.name), .make = make});
}

}  // namespace tarn::detail
