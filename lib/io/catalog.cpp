#include "catalog.hpp"

#include <algorithm>
#include <iterator>

#include <tarn/io/json_names.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/describe.hpp>
#include <tarn/reflect/registry.hpp>

namespace tarn::detail::io {
namespace {

TypeRole role_of(const Builtin& builtin) noexcept {
  return builtin.is_relation ? TypeRole::relation : TypeRole::component;
}

KnownType known_builtin(const Builtin& builtin, const Column* column) {
  return {std::string(builtin.name), role_of(builtin), &builtin.type(), column, &builtin};
}

bool can_have_role(const Declaration& declared, TypeRole role) noexcept {
  if (role == TypeRole::resource) return declared.set_resource != nullptr;
  return (role == TypeRole::component ? declared.make_component : declared.make_relation) !=
         nullptr;
}

}  // namespace

std::string_view to_string(TypeRole role) noexcept {
  if (role == TypeRole::resource) return "resource";
  return role == TypeRole::component ? "component" : "relation";
}

KnownType known_type_of(const Column& column) {
  if (const Builtin* builtin = builtin_of(column.recipe.key))
    return known_builtin(*builtin, &column);
  return {.name = column.name(),
          .role = column.as_relation() != nullptr ? TypeRole::relation : TypeRole::component,
          .type = type_in(column.recipe),
          .column = &column};
}

std::vector<KnownType> known_types(const World& world, TypeRole role) {
  std::vector<KnownType> all;
  for (const auto& column : world.types.all()) {
    KnownType known = known_type_of(*column);
    if (known.role == role && known.type != nullptr && known.builtin == nullptr) {
      all.push_back(std::move(known));
    }
  }
  for (const auto& declared : world.types.declarations()) {
    if (!can_have_role(*declared, role)) continue;
    const TypeKey& key = role == TypeRole::relation ? *declared->relation_key : *declared->key;
    if (role != TypeRole::resource && world.types.find(key) != nullptr) continue;
    all.push_back({declared->name, role, &type_in(*declared)});
  }
  for (const Builtin& builtin : builtins) {
    if (role_of(builtin) != role) continue;
    KnownType known = known_builtin(builtin, world.types.find(*builtin.key));
    all.push_back(known);
    known.name.erase(0, builtin_prefix.size());
    const auto has_it = [&known](const KnownType& other) { return answers_to(other, known.name); };
    if (std::ranges::none_of(all, has_it)) all.push_back(known);
  }
  return all;
}

std::vector<KnownType> program_types(const World& world) {
  std::vector<KnownType> all;
  for (const TypeRole role : {TypeRole::component, TypeRole::relation, TypeRole::resource}) {
    std::ranges::move(known_types(world, role), std::back_inserter(all));
  }
  std::erase_if(all, [](const KnownType& known) { return known.builtin != nullptr; });
  return all;
}

bool answers_to(const KnownType& known, std::string_view name) {
  return known.name == name || std::ranges::count(known.type->evolution().former_names, name) != 0;
}

const KnownType* find_type(const std::vector<KnownType>& known, std::string_view name,
                           std::optional<JsonValue> typed) {
  const auto exact = std::ranges::find(known, name, &KnownType::name);
  if (exact != known.end()) return &*exact;
  const auto formerly = [&](const auto& is_same) -> const KnownType* {
    const KnownType* found = nullptr;
    for (const KnownType& one : known) {
      if (std::ranges::none_of(one.type->evolution().former_names, is_same)) continue;
      if (found != nullptr) {
        raise(ErrorCode::registration,
              {found->name, " and ", one.name, " both have the former name ", in_quotes(name)});
      }
      found = &one;
    }
    return found;
  };
  const KnownType* found = formerly([name](std::string_view former) { return former == name; });
  if (found == nullptr && typed) found = find_named(known, name, *typed, &KnownType::name);
  if (found != nullptr || !typed) return found;
  return formerly([name](std::string_view former) { return same_but_for_case(former, name); });
}

std::string_view why_name_is_taken(const World& world, std::string_view name, TypeRole role) {
  const Declaration* declared = world.types.declaration(name);
  const bool taken =
      std::ranges::count(builtins, name, &Builtin::name) != 0 ||
      (declared != nullptr && declared->is_native()) ||
      (role != TypeRole::resource && world.types.find(name, role == TypeRole::relation) != nullptr);
  return taken ? "the ledger has another kind of type of that name" : "";
}

std::string skipped(TypeRole role, std::string_view name, std::string_view why) {
  return "the " + std::string(to_string(role)) + " " + in_quotes(name) +
         " is skipped: " + std::string(why);
}

Column& column_of(Ledger& ledger, const KnownType& known) {
  const std::string_view name = known.builtin != nullptr ? known.builtin->name : known.name;
  const TypeRegistry& types = LedgerAccess::world(ledger).types;
  if (known.column != nullptr) return types.at(known.column->id());
  return types.at(known.role == TypeRole::relation ? by_id::relation(ledger, name)
                                                   : by_id::component(ledger, name));
}

}  // namespace tarn::detail::io
