#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <tarn/changes/scope.hpp>

namespace tarn {

class HandleMap;

/// The hash of each type that has values, by name, and that of the entities as `tarn::Entity`.
using TypeHashes = std::map<std::string, std::uint64_t>;

/// The same for equal states on every platform, whatever the order of their rows and the ids of
/// their pools. It throws for a type in `scope` that has values and cannot be hashed.
[[nodiscard]] std::uint64_t hash(StateRef state, const Scope& scope = {});
[[nodiscard]] TypeHashes hash_by_type(StateRef state, const Scope& scope = {});

/// Of the entities in `handles` alone, as the ledger that they come from would hash them.
[[nodiscard]] std::uint64_t hash(StateRef state, const HandleMap& handles, const Scope& scope = {});
[[nodiscard]] TypeHashes hash_by_type(StateRef state, const HandleMap& handles,
                                      const Scope& scope = {});

}  // namespace tarn
