#include <algorithm>
#include <utility>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/ledger/registration.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

bool depends_on(const ComponentColumn& start, const ComponentColumn& goal) {
  std::vector<const ComponentColumn*> reached{&start};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    for (const ComponentColumn* next : reached[at]->requirements()) {
      if (std::ranges::count(reached, next) == 0) reached.push_back(next);
    }
  }
  return std::ranges::count(reached, &goal) != 0;
}

/// The roles of one reflected type share its name, and keep it.
void check_new_name(const World& world, const Recipe& recipe, std::string_view type) {
  const Declaration* own = recipe.key != nullptr ? world.types.declaration(*recipe.key) : nullptr;
  if (own != nullptr && own->name == recipe.name) return;
  const Declaration* other = world.types.declaration(recipe.name);
  const Column* namesake = recipe.key != nullptr ? world.types.find(recipe.name) : nullptr;
  if (own == nullptr && namesake == nullptr && (other == nullptr || !other->is_native())) return;
  raise(ErrorCode::registration,
        {"cannot register ", type, " as \"", recipe.name, "\": ",
         own != nullptr ? "it is reflected under another name" : "another type has that name"});
}

}  // namespace

Column& register_type(World& world, Recipe recipe, std::string_view default_name) {
  Column* column = world.types.find(recipe);
  const std::string_view type = column != nullptr ? column->name() : default_name;
  const bool renames = !recipe.name.empty() && (column == nullptr || recipe.name != type);
  if (renames) check_new_name(world, recipe, type);
  const bool is_builtin_tag = recipe.key == &type_key<Disabled> || recipe.key == &type_key<Prefab>;
  if (is_builtin_tag && recipe.policy.inheritance != Inherit::copy) {
    raise(ErrorCode::registration, {type, " is never inherited"});
  }

  if (column == nullptr) {
    if (recipe.name.empty()) recipe.name = default_name;
    column = &world.add_column(std::move(recipe));
  } else if (renames || recipe.policy != column->policy()) {
    if (!column->open_to_options || !column->indices().empty()) {
      raise(ErrorCode::registration,
            {type, " is in use with other options: register it before its first use"});
    }
    world.queue.check_idle("changing the options of a type");
    if (!recipe.name.empty()) world.types.rename(*column, std::move(recipe.name));
    column->set_policy(recipe.policy);
    column->open_to_options = false;
  }
  if (!world.queue.frozen()) column->options_chosen = true;
  return world.meet(*column);
}

Recipe recipe_for(const TypeKey& key, decltype(Recipe::make) make, ComponentOptions options) {
  return {.key = &key,
          .name = std::move(options.name),
          .policy = {.inheritance = options.inheritance, .on_delete = options.on_delete},
          .make = make};
}

void require(World& world, ComponentColumn& dependent, ComponentColumn& required) {
  world.queue.check_not_frozen("require");
  if (std::ranges::count(dependent.requirements(), &required) != 0) return;
  if (depends_on(required, dependent)) {
    raise(ErrorCode::cycle,
          {dependent.name(), " cannot require ", required.name(), ": that would close a cycle"});
  }
  dependent.require(required);
}

void drop(World& world, Column& column) {
  world.queue.check_idle("drop");
  FirstError errors;
  if (column.policy().on_delete == Cleanup::destroy) {
    std::vector<Entity> holders;
    holders.reserve(column.indices().size());
    for (const std::uint32_t index : column.indices()) holders.push_back(world.entities.at(index));
    errors.attempt([&] { destroy_all(world, holders); });
  }
  errors.attempt([&] { remove_from_all(world, column); });

  // What a hook has added meanwhile is a new use of the type, which then keeps its options.
  if (column.indices().empty()) {
    column.load(nullptr);
    set_row_order(world, column, RowOrder::aligned);
    if (ComponentColumn* component = column.as_component()) component->forget_requirements();
    if (builtin_link(column.recipe.key) == BuiltinLink::none) {
      column.set_policy(Policy{});
      column.open_to_options = true;
      column.options_chosen = false;
    }
    errors.attempt([&] { column.shrink_to_fit(); });
  }
  errors.rethrow();
}

void drop(World& world, const TypeKey& component, const TypeKey& relation) {
  world.queue.check_idle("drop");
  FirstError errors;
  for (const TypeKey* key : {&component, &relation}) {
    if (Column* column = world.types.find(*key)) errors.attempt([&] { drop(world, *column); });
  }
  errors.rethrow();
}

void check_unregistered(const World& world, const TypeKey& key) {
  world.queue.check_not_frozen(key.name);
  if (world.types.find(key) == nullptr) return;
  raise(ErrorCode::registration,
        {key.name, " already has a storage: call register_storage before its first use"});
}

void adopt_column(World& world, std::unique_ptr<Column> column, Recipe recipe) {
  world.types.add(std::move(column), std::move(recipe)).open_to_options = true;
}

std::unique_ptr<Column> cannot_make_again(const Recipe& recipe, Memory /*memory*/) {
  raise(ErrorCode::not_copyable,
        {"cannot build a second storage of ", recipe.name,
         ": the arguments of register_storage cannot be copied; pass std::ref"});
}

}  // namespace tarn::detail
