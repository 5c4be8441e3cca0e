#include <algorithm>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/type_registry.hpp>

#include "name_index.hpp"

namespace tarn::detail {
namespace {

/// A type keeps the name that it was declared or registered with, but not that of its C++ type.
void check_may_rename(const Recipe& recipe, const Declaration& declared) {
  if (recipe.name == declared.name || may_spell(recipe.name, *declared.key)) return;
  raise(ErrorCode::registration, {declared.key->name, " cannot be named both \"", recipe.name,
                                  "\" and \"", declared.name, "\""});
}

[[noreturn]] void raise_name_taken(std::string_view type, std::string_view name) {
  raise(ErrorCode::registration,
        {"cannot register ", type, " as \"", name, "\": another type has that name"});
}

}  // namespace

Description::~Description() = default;

struct TypeRegistry::Names {
  NameIndex columns;
  NameIndex declarations;
};

TypeRegistry::TypeRegistry(EntityTable& entities, Modules& modules, Memory memory)
    : by_key_(memory),
      names_(std::make_unique<Names>()),
      entities_(&entities),
      modules_(&modules) {}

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
  return names_->columns.find(name, columns_,
                              [&](const Column& one) { return one.name() == name; });
}

Column* TypeRegistry::find(std::string_view name, bool is_relation) const noexcept {
  const auto first = [&](bool must_be_described) {
    return names_->columns.find(name, columns_, [&](const Column& one) {
      return one.recipe.is_relation == is_relation && one.name() == name &&
             (!must_be_described || one.recipe.description);
    });
  };
  Column* described = first(true);
  return described != nullptr ? described : first(false);
}

Column& TypeRegistry::at(ComponentId id) const {
  const auto index = static_cast<std::size_t>(id);
  if (index >= columns_.size()) {
    raise(ErrorCode::registration, {"this ledger has no type with the id ", std::to_string(index)});
  }
  return *columns_[index];
}

void TypeRegistry::for_each_by_rank(TypeMask mask, FunctionRef<void(Column&)> fn) const {
  // An entity has few types, so this takes the least again and again, and needs no memory.
  const auto order = [](const Column& column) { return std::pair(column.rank(), column.id()); };
  for (std::pair<std::uint64_t, ComponentId> done{};;) {
    Column* next = nullptr;
    for_each_in(mask, [&](Column& column) {
      if (order(column) > done && (next == nullptr || order(column) < order(*next))) next = &column;
    });
    if (next == nullptr) return;
    done = order(*next);
    fn(*next);
  }
}

void TypeRegistry::find_common_columns() noexcept {
  common_ = {};
  if (!entities_->is_large()) return;
  std::size_t count = 0;
  for (const auto& column : columns_) {
    if (count + 1 < common_.size() && column->indices().size() > entities_->size() / 8)
      common_[count++] = &column->indices();
  }
}

void TypeRegistry::set_rank(Column& column, std::uint64_t rank) noexcept {
  if (rank != Column::unmet) last_rank_ = std::max(last_rank_, rank);
  if (std::exchange(column.rank_, rank) != rank) column.refresh();
}

Column& TypeRegistry::add(std::unique_ptr<Column> column, Recipe recipe) {
  recipe.is_relation = column->as_relation() != nullptr;
  if (recipe.key != nullptr) {
    if (const Declaration* declared = declaration(*recipe.key)) {
      check_may_rename(recipe, *declared);
      recipe.name = declared->name;
      recipe.description = declared->description;
    }
    const Column* namesake = find(recipe.name, recipe.is_relation);
    if (namesake != nullptr && namesake->recipe.key == nullptr) {
      raise_name_taken("the C++ type", recipe.name);
    }
  }
  modules_->keep(recipe.key);
  names_->columns.note(recipe.name, columns_.size());
  entities_->masks().widen(columns_.size() + 1);
  make_room(columns_, columns_.size() + 1);
  if (recipe.key != nullptr) by_key_.insert(*recipe.key, column.get());

  column->id_ = static_cast<ComponentId>(columns_.size());
  column->registry_ = this;
  column->masks_ = &entities_->masks();
  column->recipe = std::move(recipe);
  Column& added = *columns_.emplace_back(std::move(column));
  added.rank_ = ++last_rank_;
  added.set_policy(added.policy());
  FirstError errors;
  on_register.tell_all({.value = &added}, errors);
  errors.rethrow();
  return added;
}

void TypeRegistry::rename(Column& column, std::string name) {
  const auto place = static_cast<std::size_t>(column.id());
  names_->columns.note(name, place);
  if (name != column.name()) names_->columns.forget(column.name(), place);
  column.recipe.name = std::move(name);
}

void TypeRegistry::declare(std::shared_ptr<const Declaration> declared) {
  const std::string& name = declared->name;
  if (const Declaration* known = declaration(*declared->key)) {
    if (known->name == name &&
        (known->is_native() || known->description->same_layout(*declared->description)))
      return;
    raise(ErrorCode::registration,
          {"\"", known->name, "\" is already registered, with another name or layout"});
  }
  if (declaration(name) != nullptr) raise_name_taken(declared->key->name, name);

  std::vector<std::pair<Column*, std::string>> roles;
  for (const auto& column : columns_) {
    if (column->recipe.key != nullptr && declared->is_of(*column->recipe.key)) {
      check_may_rename(column->recipe, *declared);
      roles.emplace_back(column.get(), name);
      names_->columns.note(name, static_cast<std::size_t>(column->id()));
    } else if (declared->is_native() && column->name() == name) {
      raise_name_taken(declared->key->name, name);
    }
  }
  modules_->keep(declared->key);
  names_->declarations.note(name, declarations_.size());
  declarations_.push_back(std::move(declared));
  for (auto& [column, new_name] : roles) {
    column->recipe.name = std::move(new_name);
    column->recipe.description = declarations_.back()->description;
  }
}

const Declaration* TypeRegistry::declaration(const TypeKey& key) const noexcept {
  const auto found =
      std::ranges::find_if(declarations_, [&key](const auto& known) { return known->is_of(key); });
  return found != declarations_.end() ? found->get() : nullptr;
}

const Declaration* TypeRegistry::declaration(std::string_view name) const noexcept {
  return names_->declarations.find(name, declarations_,
                                   [&](const Declaration& one) { return one.name == name; });
}

void TypeRegistry::refreshed(const Column& column) noexcept {
  const TypeMask bit = TypeMask{1} << bit_of(column.id());
  const TypeMask in_doubt = column.watches_removal() ? bit : watching_removal_ & bit;
  watching_removal_ &= ~bit;
  for_each_in(in_doubt, [&](const Column& sharer) {
    if (sharer.watches_removal()) watching_removal_ |= bit;
  });
  ++epoch_;
}

MemoryUsage TypeRegistry::memory_usage() const noexcept {
  MemoryUsage bytes =
      by_key_.memory_usage() + heap_bytes(columns_) + names_->columns.memory_usage();
  for (const auto& column : columns_) {
    bytes += column->memory_usage() + MemoryUsage{column->object_bytes_};
    if (column->name().capacity() > std::string().capacity()) bytes += heap_bytes(column->name());
    if (const ComponentColumn* component = column->as_component()) {
      bytes += component->hidden().memory_usage();
      if (const auto& aside = component->aside) {
        bytes += usage_of(0, aside->entities.capacity(), sizeof(Entity)) +
                 usage_of(0, aside->bytes.capacity(), 1);
      }
    }
  }
  return bytes;
}

}  // namespace tarn::detail
