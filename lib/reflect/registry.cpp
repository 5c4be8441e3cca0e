#include "registry.hpp"

#include <algorithm>
#include <utility>

#include <tarn/ledger/registration.hpp>
#include <tarn/reflect/builtins.hpp>
#include <tarn/reflect/describe.hpp>
#include <tarn/reflect/registry.hpp>

#include "arguments.hpp"
#include "runtime_columns.hpp"

namespace tarn {
namespace detail {
namespace {

/// Null for any other name.
const Builtin* builtin_named(std::string_view name, bool is_relation) noexcept {
  if (name.starts_with(builtin_prefix)) name.remove_prefix(builtin_prefix.size());
  for (const Builtin& known : builtins) {
    if (known.is_relation == is_relation && known.name.substr(builtin_prefix.size()) == name)
      return &known;
  }
  return nullptr;
}

void check_type_name(std::string_view name) {
  if (name.empty()) raise(ErrorCode::invalid_argument, {"a type needs a name"});
  if (std::ranges::count(builtins, name, &Builtin::name) != 0) {
    raise(ErrorCode::registration, {name, " is built in"});
  }
}

const Declaration* reflected(const World& world, std::string_view name) noexcept {
  const Declaration* declared = world.types.declaration(name);
  return declared != nullptr && declared->is_native() ? declared : nullptr;
}

std::optional<ComponentId> find_by_name(const World& world, std::string_view name,
                                        bool is_relation) noexcept {
  const Column* column = nullptr;
  if (const Declaration* declared = reflected(world, name)) {
    column = world.types.find(is_relation ? *declared->relation_key : *declared->key);
  } else if (column = world.types.find(name, is_relation); column == nullptr) {
    const Builtin* builtin = builtin_named(name, is_relation);
    if (builtin != nullptr) column = world.types.find(*builtin->key);
  }
  return column != nullptr ? std::optional(column->id()) : std::nullopt;
}

ComponentId use_by_name(World& world, std::string_view name, bool is_relation) {
  if (const auto id = find_by_name(world, name, is_relation)) return *id;
  if (const Declaration* declared = reflected(world, name)) {
    const auto make = is_relation ? declared->make_relation : declared->make_component;
    const TypeKey* key = is_relation ? declared->relation_key : declared->key;
    if (make != nullptr) return world.add_column({key, declared->name, {}, make}).id();
  } else if (const Builtin* builtin = builtin_named(name, is_relation)) {
    return builtin->column(world).id();
  }
  raise(ErrorCode::registration,
        {"this ledger has no ", is_relation ? "relation" : "component", " named \"", name, "\""});
}

bool same_hooks(const RuntimeSpec& a, const RuntimeSpec& b) noexcept {
  return a.interns_on_write == b.interns_on_write && a.transient == b.transient &&
         !a.on_create == !b.on_create && !a.on_destroy == !b.on_destroy;
}

bool has_past(const Type& type) noexcept {
  const Evolution& past = type.evolution();
  return past.earlier != nullptr || !past.former_names.empty() || !past.renames.empty() ||
         !past.fallback.empty();
}

/// Whether a column of the one serves for the other, of the same layout, in every way.
bool is_replaceable(const RuntimeSpec& a, const RuntimeSpec& b) {
  const auto has_more_than_layout = [](const RuntimeSpec& spec) {
    return spec.on_create || spec.on_destroy || internals(*spec.type).traits.functions ||
           any_type_in(*spec.type, [](const Type& part) { return has_past(part); });
  };
  return !has_more_than_layout(a) && !has_more_than_layout(b) &&
         alike_throughout(*a.type, *b.type, [](const TypeData& x, const TypeData& y) {
           return x.omits.empty() == y.omits.empty();
         });
}

/// A column cannot change its description or its functions, so one that was dropped gives up its
/// name instead.
void make_way(World& world, const Recipe& recipe) {
  Column* known = world.types.find(recipe);
  if (known == nullptr) return;
  const bool is_runtime = known->recipe.key == nullptr;
  const bool is_dropped =
      is_runtime && known->open_to_options && !known->options_chosen && known->indices().empty();
  if (is_runtime && interchangeable(known->recipe, recipe) &&
      same_hooks(*spec_in(known->recipe), *spec_in(recipe)) &&
      (!is_dropped || is_replaceable(*spec_in(known->recipe), *spec_in(recipe)))) {
    return;
  }
  if (!is_dropped) {
    raise(ErrorCode::registration,
          {"cannot register \"", recipe.name, "\": another type has that name"});
  }
  world.queue.check_idle("replacing a type");
  const std::string id = std::to_string(static_cast<std::size_t>(known->id()));
  world.types.rename(*known, known->name() + " (dropped " + id + ')');
}

ComponentId register_runtime(World& world, RuntimeSpec spec, const Policy& policy,
                             decltype(Recipe::make) make) {
  const auto shared = std::make_shared<const RuntimeSpec>(std::move(spec));
  Recipe recipe{.name = shared->name,
                .policy = policy,
                .make = make,
                .arguments = shared,
                .description = shared->type,
                .is_relation = make == make_runtime_relation};
  make_way(world, recipe);
  return register_type(world, std::move(recipe), shared->name).id();
}

void check_pooling(const ComponentDescriptor& descriptor, const Type& type) {
  const auto refuse = [&descriptor](std::string_view cause) {
    raise(ErrorCode::invalid_argument, {"cannot register ", descriptor.name, ": ", cause});
  };
  if (descriptor.pooled && (descriptor.on_create || descriptor.on_destroy)) {
    refuse("a pooled value belongs to no one entity, so it cannot have on_create or on_destroy");
  }
  if (descriptor.dedup != Dedup::on_write) return;
  if (!descriptor.pooled) refuse("Dedup::on_write is for a pooled type");
  if (internals(type).traits.no_compare) refuse("Dedup::on_write needs equal and hash functions");
}

}  // namespace

std::shared_ptr<const Type> described_type(const std::string& name, const Type* type,
                                           Layout layout) {
  check_type_name(name);
  if (type != nullptr && (layout.size != 0 || !layout.fields.empty())) {
    raise(ErrorCode::invalid_argument, {"give ", name, " a type or a layout, not both"});
  }
  auto shared =
      type != nullptr ? type->share() : Schema().structure(name, std::move(layout)).share();
  const Traits& traits = internals(*shared).traits;
  if (traits.no_construct || traits.no_move) {
    raise(ErrorCode::invalid_argument,
          {"cannot register ", name, ": a run-time type must be movable and have a default value"});
  }
  return shared;
}

void declare(Ledger& ledger, Declaration declared) {
  World& world = world_of(ledger);
  world.queue.check_not_frozen(declared.name);
  const Builtin* builtin = builtin_of(declared.key);
  if (builtin == nullptr) builtin = builtin_of(declared.relation_key);
  if (builtin != nullptr) {
    if (builtin == builtin_named(declared.name, builtin->is_relation)) return;
    raise(ErrorCode::registration, {builtin->name, " is built in, and keeps its name"});
  }
  check_type_name(declared.name);
  world.types.declare(std::make_shared<const Declaration>(std::move(declared)));
}

}  // namespace detail

namespace by_id {

using detail::world_of;

ComponentId register_component(Ledger& ledger, ComponentDescriptor descriptor,
                               detail::Caller caller) {
  detail::keep_loaded(world_of(ledger), caller.module);
  auto values =
      detail::described_type(descriptor.name, descriptor.type, std::move(descriptor.layout));
  detail::check_pooling(descriptor, *values);
  return detail::register_runtime(
      world_of(ledger),
      {.name = std::move(descriptor.name),
       .type = std::move(values),
       .interns_on_write = descriptor.dedup == Dedup::on_write,
       .transient = descriptor.transient,
       .on_create = std::move(descriptor.on_create),
       .on_destroy = std::move(descriptor.on_destroy)},
      {.inheritance = descriptor.inheritance, .on_delete = descriptor.on_delete},
      descriptor.pooled ? detail::make_runtime_pools : detail::make_runtime_column);
}

ComponentId register_relation(Ledger& ledger, RelationDescriptor descriptor,
                              detail::Caller caller) {
  detail::keep_loaded(world_of(ledger), caller.module);
  auto values =
      detail::described_type(descriptor.name, descriptor.type, std::move(descriptor.layout));
  return detail::register_runtime(world_of(ledger),
                                  {.name = std::move(descriptor.name),
                                   .type = std::move(values),
                                   .transient = descriptor.transient},
                                  {.on_delete = descriptor.on_delete,
                                   .on_delete_target = descriptor.on_delete_target,
                                   .exclusive = descriptor.exclusive,
                                   .acyclic = descriptor.acyclic},
                                  detail::make_runtime_relation);
}

std::optional<ComponentId> find_component(const Ledger& ledger, std::string_view name) noexcept {
  return detail::find_by_name(world_of(ledger), name, false);
}

std::optional<ComponentId> find_relation(const Ledger& ledger, std::string_view name) noexcept {
  return detail::find_by_name(world_of(ledger), name, true);
}

ComponentId component(Ledger& ledger, std::string_view name) {
  return detail::use_by_name(world_of(ledger), name, false);
}

ComponentId relation(Ledger& ledger, std::string_view name) {
  return detail::use_by_name(world_of(ledger), name, true);
}

const Type* find_reflected(const Ledger& ledger, std::string_view name) noexcept {
  const detail::Declaration* declared = detail::reflected(world_of(ledger), name);
  return declared != nullptr ? &detail::type_in(*declared) : nullptr;
}

std::vector<std::string> reflected_names(const Ledger& ledger) {
  std::vector<std::string> names;
  for (const auto& declared : world_of(ledger).types.declarations()) {
    if (declared->is_native()) names.push_back(declared->name);
  }
  return names;
}

const Type* type(const Ledger& ledger, ComponentId id) {
  const detail::Recipe& recipe = world_of(ledger).types.at(id).recipe;
  if (recipe.description) return detail::type_in(recipe);
  const detail::Builtin* builtin = detail::builtin_of(recipe.key);
  return builtin != nullptr ? &builtin->type() : nullptr;
}

TypeInfo info(const Ledger& ledger, ComponentId id) {
  const detail::Column& column = world_of(ledger).types.at(id);
  const detail::ComponentColumn* values = column.as_component();
  const detail::ValueOps& ops = detail::ops_of(column);
  const detail::PoolOps* pooling =
      values != nullptr && values->pools() != nullptr ? &values->pool_editor().ops() : nullptr;
  const detail::Builtin* builtin = detail::builtin_of(column.recipe.key);
  const detail::Policy& policy = column.policy();
  const Type* described = type(ledger, id);
  return {
      .id = id,
      .name = builtin != nullptr ? std::string(builtin->name) : column.name(),
      .type = described,
      .size = described != nullptr ? described->size() : ops.size,
      .alignment = ops.alignment,
      .is_relation = values == nullptr,
      .is_builtin = builtin != nullptr,
      .is_runtime = column.recipe.key == nullptr,
      .pooled = pooling != nullptr,
      .comparable = pooling != nullptr && pooling->comparer.same != nullptr,
      .dedup =
          pooling != nullptr && pooling->interns_on_write ? Dedup::on_write : Dedup::on_request,
      .inheritance = policy.inheritance,
      .on_delete = policy.on_delete,
      .on_delete_target = policy.on_delete_target,
      .exclusive = policy.exclusive,
      .acyclic = policy.acyclic,
      .count = values != nullptr ? column.indices().size() : column.as_relation()->links().size(),
      .pools = pooling != nullptr ? values->pools()->count() : 0,
      .bytes = column.memory_usage(),
      .spare = column.memory_usage().spare};
}

std::vector<TypeInfo> types(const Ledger& ledger) {
  std::vector<TypeInfo> all;
  for (const auto& column : world_of(ledger).types.all()) all.push_back(info(ledger, column->id()));
  return all;
}

void drop(Ledger& ledger, ComponentId id) {
  detail::drop(world_of(ledger), world_of(ledger).types.at(id));
}

}  // namespace by_id
}  // namespace tarn
