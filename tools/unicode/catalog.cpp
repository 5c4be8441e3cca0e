#include "catalog.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>

#include <tarn/io.hpp>

namespace unicode {

BOOST_DESCRIBE_STRUCT(CodePoint, (), (value))
BOOST_DESCRIBE_STRUCT(Name, (), (text))
BOOST_DESCRIBE_STRUCT(Properties, (),
                      (category, bidi_class, script, line_break, width, combining_class, mirrored))

namespace {

/// For comparison: the same data with a copy for each entity.
Footprint plain_footprint(tarn::Ledger& catalog) {
  tarn::Component<Properties> copies;
  for (const auto [entity, properties] : catalog.query<const Properties>()) {
    copies.set(entity, properties);
  }
  copies.shrink_to_fit();
  return {.values = copies.size(), .bytes = copies.memory_usage()};
}

/// For comparison: what one would write without a library.
Footprint palette_footprint(tarn::Ledger& catalog) {
  const auto pooled = catalog.storage<Properties>();
  return {.values = pooled.pool_count(),
          .bytes =
              (pooled.pool_count() * sizeof(Properties)) + (pooled.size() * sizeof(std::uint16_t))};
}

Footprint pooled_footprint(tarn::Ledger& catalog) {
  catalog.shrink_to_fit();
  const auto pooled = catalog.storage<Properties>();
  return {.values = pooled.pool_count(), .bytes = pooled.memory_usage()};
}

}  // namespace

tarn::Ledger make_catalog(std::span<const Character> characters) {
  tarn::Ledger catalog;
  // Saves and the explorer go by these descriptions; nothing else needs them.
  tarn::reflect<CodePoint>(catalog, "CodePoint");
  tarn::reflect<Name>(catalog, "Name");
  tarn::reflect<Properties>(catalog, "Properties");
  for (const auto& [code_point, name, properties] : characters) {
    catalog.create(CodePoint{code_point}, Name{name}, properties);
  }
  return catalog;
}

Savings merge_pools(tarn::Ledger& catalog) {
  Savings savings{};
  savings.plain = plain_footprint(catalog);
  savings.unmerged = pooled_footprint(catalog);
  savings.pools_gone = catalog.storage<Properties>().make_unique();
  savings.merged = pooled_footprint(catalog);
  savings.by_hand = palette_footprint(catalog);
  return savings;
}

std::vector<Pool> largest_pools(tarn::Ledger& catalog, std::size_t count) {
  std::vector<Pool> pools;
  for (const auto& [id, properties, size] : catalog.storage<Properties>().pools()) {
    pools.push_back({properties, size});
  }
  std::ranges::sort(pools, std::greater{}, &Pool::size);
  pools.resize(std::min(count, pools.size()));
  return pools;
}

std::vector<tarn::Entity> find_all(tarn::Ledger& catalog, const Filter& filter) {
  auto found = catalog.query<const CodePoint>();
  if (filter.script()) found = found.with_key<Properties>(*filter.script());
  if (filter.category()) {
    // This runs once for each pool, not once for each entity.
    found = found.where<Properties>(
        [&filter](const Properties& shared) { return shared.category == filter.category(); });
  }
  return found.order_by<CodePoint>(&CodePoint::value).entities();
}

void save_catalog(const tarn::Ledger& catalog, const std::filesystem::path& file) {
  tarn::save(catalog, file);
}

}  // namespace unicode
