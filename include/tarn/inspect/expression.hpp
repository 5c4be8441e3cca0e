// The query language of `GET /entities` and `tarn query`. docs/explorer.md describes it.
//
//   any  = all {"||" all}          term    = "!" term | "(" any ")" | quoted | id
//   all  = term {"&&" term}                | name [{"." name} comparison operand]
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>

namespace tarn::detail::inspect {

/// Terms, with each `!` and each pair of brackets as one. It bounds the work for an entity.
inline constexpr std::size_t most_terms = 64;

/// Removes the entities that do not match; a blank `query` removes none. A query that is malformed,
/// or does not fit the ledger's types, throws `ErrorCode::invalid_argument` and names the column.
void keep_matches(const Ledger& ledger, std::string_view query, std::vector<Entity>& entities);

}  // namespace tarn::detail::inspect
