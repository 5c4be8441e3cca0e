#include <algorithm>
#include <string>

#include <tarn/inspect/names.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/builtins.hpp>
#include <tarn/reflect/resources.hpp>

namespace tarn::detail::inspect {
namespace {

/// The first few names, for a message.
std::string listed(const std::vector<const NamedType*>& types) {
  constexpr std::size_t most = 12;
  std::string list;
  for (const NamedType* type : std::span(types).first(std::min(types.size(), most))) {
    list.append(list.empty() ? "" : ", ").append(io::in_quotes(type->name));
  }
  return types.size() > most ? list + " and others" : list;
}

std::string_view noun_for(Among among) noexcept {
  if (among == Among::components_and_relations) return "component or relation";
  return among == Among::components ? "component" : "relation";
}

}  // namespace

TypeNames::TypeNames(const Ledger& ledger) {
  for (TypeInfo& info : by_id::types(ledger)) types_.push_back({std::move(info)});

  const auto add_unused = [&](const std::string& name, const Type* type, bool is_relation) {
    if (by_id::find_component(ledger, name) || by_id::find_relation(ledger, name)) return;
    types_.push_back({{.name = name, .type = type, .is_relation = is_relation}, false});
  };
  for (const std::string& name : by_id::reflected_names(ledger)) {
    if (by_id::try_get_resource(ledger, name) != nullptr) continue;
    add_unused(name, by_id::find_reflected(ledger, name), false);
  }
  for (const Builtin& builtin : builtins) {
    add_unused(std::string(builtin.name), &builtin.type(), builtin.is_relation);
  }
}

const NamedType& TypeNames::find(std::string_view name, Among among) const {
  const NamedType* exact = nullptr;
  std::vector<const NamedType*> candidates;
  std::vector<const NamedType*> near;
  for (const NamedType& type : types_) {
    if (among == (type.is_relation ? Among::components : Among::relations)) continue;
    candidates.push_back(&type);
    if (type.name == name && (exact == nullptr || exact->is_relation)) exact = &type;
    if (io::same_but_for_case(type.name, name) ||
        io::same_but_for_case(unqualified(type.name), name)) {
      near.push_back(&type);
    }
  }
  if (exact != nullptr) return *exact;
  if (near.size() == 1) return *near.front();
  if (!near.empty()) {
    raise(ErrorCode::invalid_argument, {io::in_quotes(name), " could be any of ", listed(near)});
  }
  raise(ErrorCode::invalid_argument, {"there is no ", noun_for(among), " ", io::in_quotes(name),
                                      "; there are ", listed(candidates)});
}

std::string_view unqualified(std::string_view name) noexcept {
  const std::size_t colons = name.substr(0, name.find('<')).rfind("::");
  return colons != std::string_view::npos ? name.substr(colons + 2) : name;
}

}  // namespace tarn::detail::inspect
