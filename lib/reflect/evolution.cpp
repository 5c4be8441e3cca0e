// What makes a type's account of its past impossible.
#include <algorithm>

#include <tarn/core/error.hpp>

#include "type_graph.hpp"

namespace tarn::detail {

void check_evolution(const TypeData& type) {
  const Evolution& past = type.evolution;
  const auto refuse = [&type](const std::string& cause) {
    raise(ErrorCode::invalid_argument, {"cannot describe ", type.name, ": ", cause});
  };
  const auto has = [&type](const std::string& name) {
    return std::ranges::count(type.fields, name, &Field::name) != 0 ||
           std::ranges::count(type.enumerators, name, &Enumerator::name) != 0;
  };
  for (const auto& [former, now] : past.renames) {
    if (!has(now)) refuse("something is renamed to \"" + now + "\", which it lacks");
    if (has(former) || std::ranges::count(past.renames, former, &Rename::former) != 1) {
      refuse("the former name \"" + former +
             "\" is in use; a name that changes its meaning needs a version");
    }
  }
  if (!past.fallback.empty() && (type.kind != Kind::enumeration || !has(past.fallback))) {
    refuse("its fallback \"" + past.fallback + "\" is not one of its enumerators");
  }
  if (past.version == 1 && past.earlier == nullptr) return;
  if (type.kind != Kind::structure) refuse("only a struct with fields has a version");
  if (past.version == 0) refuse("versions start at 1");
  if (past.earlier == nullptr) return;
  const TypeData& earlier = internals(*past.earlier);
  if (!past.upgrade || !earlier.defined || earlier.kind != Kind::structure ||
      earlier.evolution.version >= past.version || !past.earlier->can_construct()) {
    refuse("it needs an upgrade from a struct that has a lower version and a default value");
  }
}

}  // namespace tarn::detail
