// The part of the demo that uses tarn: a Ledger with one entity for each code point.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <tarn/keys.hpp>

#include "filter.hpp"
#include "ucd/database.hpp"

/// This is all that pooling asks of a type. tarn compares and hashes it field by field.
template <>
struct tarn::storage_for<unicode::Properties> {
  using type = tarn::PooledComponent<unicode::Properties>;
};
/// The index has an entry for each pool, not for each entity.
template <>
struct tarn::index_for<unicode::Properties> {
  using type = tarn::EqualKey<&unicode::Properties::script>;
};

namespace unicode {

// Each entity has its own of these two, so they stay in plain arrays.

struct CodePoint {
  char32_t value;
};

struct Name {
  std::string text;
};

/// What it costs to give every entity its `Properties`.
struct Footprint {
  std::size_t values;
  std::size_t bytes;
};

struct Savings {
  Footprint plain;     ///< in a `tarn::Component`
  Footprint unmerged;  ///< pooled, before `make_unique`
  Footprint merged;    ///< and after
  Footprint by_hand;   ///< a table of the values, and a 16-bit index for each entity
  std::size_t pools_gone;
};

struct Pool {
  Properties properties;
  std::size_t size;
};

/// Each character becomes an entity, at first with a pool of its own.
[[nodiscard]] tarn::Ledger make_catalog(std::span<const Character> characters);

/// Makes the entities with equal properties share one pool, and measures what that saves.
Savings merge_pools(tarn::Ledger& catalog);

/// At most `count` pools, the largest first.
[[nodiscard]] std::vector<Pool> largest_pools(tarn::Ledger& catalog, std::size_t count);

/// The entities that `filter` accepts, by code point.
[[nodiscard]] std::vector<tarn::Entity> find_all(tarn::Ledger& catalog, const Filter& filter);

/// As JSON or in binary, by the extension. Each pool's value is written once.
void save_catalog(const tarn::Ledger& catalog, const std::filesystem::path& file);

}  // namespace unicode
