// From a `tarn_type` to a ledger's component, relation or resource.
#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include <tarn/ledger/registration.hpp>
#include <tarn/reflect/registry.hpp>
#include <tarn/reflect/resources.hpp>

#include "boundary.hpp"

/// Stands for the twin that a type lacks, with a linker that has no null symbols.
extern "C" void tarn_detail_no_twin(tarn_ledger* /*ledger*/) {}

namespace tarn::c {
namespace {

using detail::raise;

std::string_view name_of(const tarn_type* type) {
  return given(given(type, "the type")->name, "the name of a type");
}

[[noreturn]] void refuse_type(const tarn_type& type, std::string_view cause) {
  raise(ErrorCode::invalid_argument, {"cannot use the type ", name_of(&type), ": ", cause});
}

/// Throws for a number that is no enumerator. `last` is the highest one.
template <class To, class From>
To option_from(From value, From last) {
  if (value > last) raise(ErrorCode::invalid_argument, {std::to_string(value), " is no option"});
  return static_cast<To>(value);
}

Kind integer_kind(const tarn_type& type, Kind narrowest) {
  if (!std::has_single_bit(type.size) || type.size > sizeof(std::int64_t)) {
    refuse_type(type, "an integer has 1, 2, 4 or 8 bytes");
  }
  return static_cast<Kind>(static_cast<int>(narrowest) + std::countr_zero(type.size));
}

Kind scalar_kind_of(const tarn_type& type) {
  switch (type.kind) {
    case TARN_KIND_BOOL:
      return Kind::boolean;
    case TARN_KIND_SIGNED:
      return integer_kind(type, Kind::int8);
    case TARN_KIND_UNSIGNED:
      return integer_kind(type, Kind::uint8);
    case TARN_KIND_FLOAT:
      return type.size == sizeof(float) ? Kind::float32 : Kind::float64;
    case TARN_KIND_ENTITY:
      return Kind::entity;
    default:
      refuse_type(type, "its kind is unknown");
  }
}

/// The ledger calls these for as long as it lasts, so it keeps the libraries that they are in.
void keep_loaded(Ledger& ledger, const tarn_functions& c) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  const auto keep = [&world](auto... function) {
    (detail::keep_loaded(world, reinterpret_cast<const void*>(function)), ...);
  };
  keep(c.construct, c.destroy, c.copy, c.equal, c.hash, c.on_create, c.on_destroy);
}

ValueFunctions functions_of(const tarn_type& type) {
  const tarn_functions c = type.functions;
  ValueFunctions functions;
  if (c.construct != nullptr) functions.construct = [c](void* at) { c.construct(at, c.context); };
  if (c.destroy != nullptr) functions.destroy = [c](void* at) { c.destroy(at, c.context); };
  if (c.copy != nullptr) {
    functions.copy = [c](void* at, const void* from) { c.copy(at, from, c.context); };
    functions.move = [c, size = type.size](void* at, void* from) {
      std::memcpy(at, from, size);
      std::memset(from, 0, size);
      if (c.construct != nullptr) c.construct(from, c.context);
    };
  }
  if (c.equal != nullptr) {
    functions.equal = [c](const void* a, const void* b) { return c.equal(a, b, c.context); };
  }
  if (c.hash != nullptr) functions.hash = [c](const void* at) { return c.hash(at, c.context); };
  return functions;
}

class Translation {
 public:
  explicit Translation(Ledger& ledger) noexcept : ledger_(&ledger) {}

  const Type& of(const tarn_type& type, int depth = 0) {
    if (depth > max_depth) refuse_type(type, "it contains itself, or nests more than 64 deep");
    if (type.kind == TARN_KIND_STRUCT) return structure(type, depth);
    if (type.kind == TARN_KIND_ENUM) return enumeration(type);
    const Type& scalar = Schema::scalar(scalar_kind_of(type));
    if (scalar.size() != type.size) refuse_type(type, "its size does not suit its kind");
    return scalar;
  }

 private:
  static constexpr int max_depth = 64;

  const Type& enumeration(const tarn_type& type) {
    std::vector<Enumerator> all;
    for (const auto& [name, value] : array_at(type.enumerators, type.enumerator_count)) {
      all.push_back({given(name, "the name of an enumerator"), value});
    }
    return schema_.enumeration(std::string(name_of(&type)), integer_kind(type, Kind::int8), all);
  }

  const Type& structure(const tarn_type& type, int depth) {
    if (type.size == 0 && type.field_count != 0) refuse_type(type, "it has fields, but no size");
    keep_loaded(*ledger_, type.functions);
    const std::size_t natural = std::size_t{1}
                                << std::countr_zero(type.size | alignof(std::max_align_t));
    Layout layout{.size = type.size,
                  .alignment = type.alignment != 0 ? type.alignment : natural,
                  .complete = type.complete,
                  .functions = functions_of(type),
                  .others_not_saved = type.others_not_saved};
    std::size_t end = 0;
    for (const tarn_field& field : array_at(type.fields, type.field_count)) {
      const Type& element = of(*given(field.type, "the type of a field"), depth + 1);
      const Type& whole = field.length != 0 ? schema_.array(element, field.length) : element;
      const std::size_t next =
          (end + whole.alignment() - 1) / whole.alignment() * whole.alignment();
      const std::size_t offset = field.offset == TARN_NEXT_OFFSET ? next : field.offset;
      layout.fields.push_back({given(field.name, "the name of a field"), &whole, offset});
      end = offset + whole.size();
    }
    return schema_.structure(std::string(name_of(&type)), std::move(layout));
  }

  Ledger* ledger_;
  Schema schema_;
};

/// The C++ twin of a type that the macros declared, or null. It is reflected if need be.
const detail::Declaration* twin_of(Ledger& ledger, const tarn_type& type) {
  if (type.reflect == nullptr || type.reflect == tarn_detail_no_twin) return nullptr;
  const tarn_functions none{};
  if (std::memcmp(&type.functions, &none, sizeof(none)) != 0) {
    refuse_type(type, "C++ has it too, so it cannot have functions");
  }
  if (by_id::find_reflected(ledger, type.name) == nullptr) type.reflect(to_c(ledger));
  const detail::Declaration* twin =
      detail::LedgerAccess::world(ledger).types.declaration(type.name);
  if (type.transient && twin != nullptr && !twin->transient) {
    refuse_type(type, "in C++, tarn_transient says otherwise");
  }
  return twin;
}

/// Guards against two declarations of one name. A tag has one byte in C++.
void check_size(const tarn_type& type, std::size_t registered) {
  if (std::max<std::size_t>(type.size, 1) == std::max<std::size_t>(registered, 1)) return;
  raise(ErrorCode::registration,
        {type.name, " has ", std::to_string(type.size), " bytes here, but ",
         std::to_string(registered), " in the ledger"});
}

ComponentId checked(const Ledger& ledger, const tarn_type& type, ComponentId id) {
  const detail::Column& column = detail::LedgerAccess::world(ledger).types.at(id);
  const Type* described = by_id::type(ledger, id);
  check_size(type, described != nullptr ? described->size() : detail::ops_of(column).size);
  return id;
}

ComponentId component_from(Ledger& ledger, const tarn_type& type, tarn_component_options options) {
  const auto inheritance = option_from<Inherit>(options.inheritance, TARN_INHERIT_SHARED);
  const auto on_delete = option_from<Cleanup>(options.on_delete, TARN_CLEANUP_DESTROY);
  const auto storage = option_from<tarn_storage_kind>(type.storage, TARN_POOLED_ON_WRITE);
  ComponentDescriptor descriptor{
      .name = std::string(name_of(&type)),
      .pooled = storage != TARN_PLAIN,
      .dedup = storage == TARN_POOLED_ON_WRITE ? Dedup::on_write : Dedup::on_request,
      .inheritance = inheritance,
      .on_delete = on_delete,
      .transient = type.transient};

  if (const detail::Declaration* twin = twin_of(ledger, type)) {
    const detail::Recipe recipe = detail::recipe_for(
        *twin->key, twin->make_component, {.inheritance = inheritance, .on_delete = on_delete});
    const ComponentId id =
        register_type(detail::LedgerAccess::world(ledger), recipe, twin->name).id();
    const TypeInfo info = by_id::info(ledger, id);
    if (info.pooled != descriptor.pooled || info.dedup != descriptor.dedup) {
      refuse_type(type, "C++ has it with another storage");
    }
    return checked(ledger, type, id);
  }

  Translation translation(ledger);
  keep_loaded(ledger, type.functions);
  descriptor.type = &translation.of(type);
  const tarn_functions c = type.functions;
  if (c.on_create != nullptr) {
    descriptor.on_create = [c](void* at, Entity owner) { c.on_create(at, to_c(owner), c.context); };
  }
  if (c.on_destroy != nullptr)
    descriptor.on_destroy = [c](void* at) { c.on_destroy(at, c.context); };
  return by_id::register_component(ledger, std::move(descriptor));
}

ComponentId relation_from(Ledger& ledger, const tarn_type& type, tarn_relation_options options) {
  const RelationOptions rules{
      .name = std::string(name_of(&type)),
      .on_delete_target = option_from<Cleanup>(options.on_delete_target, TARN_CLEANUP_DESTROY),
      .exclusive = options.exclusive,
      .acyclic = options.acyclic,
      .on_delete = option_from<Cleanup>(options.on_delete, TARN_CLEANUP_DESTROY)};
  if (const detail::Declaration* twin = twin_of(ledger, type)) {
    const detail::Column& column =
        register_relation(detail::LedgerAccess::world(ledger), *twin->relation_key, twin->name,
                          twin->make_relation, &rules);
    return checked(ledger, type, column.id());
  }
  return by_id::register_relation(ledger, {.name = rules.name,
                                           .type = &Translation(ledger).of(type),
                                           .on_delete_target = rules.on_delete_target,
                                           .exclusive = rules.exclusive,
                                           .acyclic = rules.acyclic,
                                           .on_delete = rules.on_delete,
                                           .transient = type.transient});
}

void resource_from(Ledger& ledger, const tarn_type& type, bool transient) {
  const std::string name(name_of(&type));
  if (const detail::Declaration* twin = twin_of(ledger, type)) {
    if (twin->transient != transient) refuse_type(type, "in C++, tarn_transient says otherwise");
  } else {
    by_id::register_resource(ledger, {.name = name,
                                      .type = &Translation(ledger).of(type),
                                      .transient = transient || type.transient});
  }
}

/// Whether the ledger knows the resource, as it does if C++ has set it.
bool knows_resource(Ledger& ledger, const tarn_type* type) {
  const std::string_view name = name_of(type);
  twin_of(ledger, *type);
  const Type* known = by_id::resource_type(ledger, name);
  if (known != nullptr) check_size(*type, known->size());
  return known != nullptr;
}

}  // namespace

std::optional<ComponentId> find_type(const Ledger& ledger, const tarn_type* type) {
  const std::optional<ComponentId> id = by_id::find_component(ledger, name_of(type));
  // "Prefab" also finds the built-in tag, which a type of that name is not.
  if (!id || detail::LedgerAccess::world(ledger).types.at(*id).name() != type->name) return {};
  return checked(ledger, *type, *id);
}

ComponentId use_type(Ledger& ledger, const tarn_type* type) {
  const std::optional<ComponentId> id = find_type(ledger, type);
  if (id && by_id::type(ledger, *id) == nullptr) twin_of(ledger, *type);
  if (id) return *id;
  if (by_id::find_reflected(ledger, type->name) == nullptr)
    return component_from(ledger, *type, {});
  return checked(ledger, *type, by_id::component(ledger, type->name));
}

extern "C" {

tarn_id tarn_register_component(tarn_ledger* ledger, const tarn_type* type,
                                const tarn_component_options* options) {
  return id_from([&] {
    return component_from(ledger_at(ledger), *given(type, "the type"),
                          options != nullptr ? *options : tarn_component_options{});
  });
}

tarn_id tarn_register_relation(tarn_ledger* ledger, const tarn_type* type,
                               const tarn_relation_options* options) {
  return id_from([&] {
    return relation_from(ledger_at(ledger), *given(type, "the type"),
                         options != nullptr ? *options : tarn_relation_options{});
  });
}

tarn_id tarn_id_of(tarn_ledger* ledger, const tarn_type* type) {
  return id_from([&] {
    Ledger& owner = ledger_at(ledger);
    const std::optional<ComponentId> relation = by_id::find_relation(owner, name_of(type));
    const bool only_relation =
        relation && !find_type(owner, type) &&
        detail::LedgerAccess::world(owner).types.at(*relation).name() == type->name;
    if (!only_relation) return use_type(owner, type);
    if (by_id::type(owner, *relation) == nullptr) twin_of(owner, *type);
    return checked(owner, *type, *relation);
  });
}

tarn_status tarn_register_resource(tarn_ledger* ledger, const tarn_type* type, bool transient) {
  return status_of([&] { resource_from(ledger_at(ledger), *given(type, "the type"), transient); });
}

tarn_status tarn_set_resource(tarn_ledger* ledger, const tarn_type* type, const void* value) {
  return status_of([&] {
    Ledger& owner = ledger_at(ledger);
    if (!knows_resource(owner, type)) resource_from(owner, *type, false);
    by_id::set_resource(owner, type->name, value);
  });
}

void* tarn_try_get_resource(tarn_ledger* ledger, const tarn_type* type) {
  return result_of([&] {
    Ledger& owner = ledger_at(ledger);
    return knows_resource(owner, type) ? by_id::try_get_resource(owner, type->name) : nullptr;
  });
}

tarn_status tarn_remove_resource(tarn_ledger* ledger, const tarn_type* type) {
  return status_of([&] {
    Ledger& owner = ledger_at(ledger);
    if (knows_resource(owner, type)) by_id::remove_resource(owner, type->name);
  });
}

}  // extern "C"
}  // namespace tarn::c
