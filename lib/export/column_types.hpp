// From tarn's types to Arrow's. It uses only those that DuckDB, Polars, Spark and Parquet all take:
// so no unions, no lists of a fixed size, no structs without fields, and dictionaries only of
// scalars.
#pragma once

#include <span>

#include "array.hpp"
#include "source.hpp"

namespace tarn::detail::table {

/// A batch without rows: the entity, and then one column for each source, which must be described.
[[nodiscard]] Array empty_batch(std::span<const Source> sources);

}  // namespace tarn::detail::table
