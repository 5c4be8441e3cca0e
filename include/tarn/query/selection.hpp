#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/query/query_cache.hpp>
#include <tarn/state/entity_set.hpp>
#include <tarn/state/link_table.hpp>
#include <tarn/state/world.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

struct Ordering;
class ValueFilter;

/// Narrows a query to entities that are chosen at run time. The query then costs their number.
struct Subset {
  enum class Kind : std::uint8_t { pool, sources, set, handles, order, values };

  Kind kind;
  const TypeKey* key = nullptr;                 ///< of the component or the relation
  PoolId pool{};                                ///< its members
  Entity target{};                              ///< its sources
  std::shared_ptr<const SparseIntSet> set{};    ///< these entity indices, where they are alive
  EntitySetView handles{nullptr};               ///< these entities, where they are alive
  ComponentId id{};                             ///< where there is no key
  std::shared_ptr<const Ordering> ordering{};   ///< what it lists; then there is no other subset
  std::shared_ptr<const ValueFilter> filter{};  ///< the readers of the values that it accepts
};

/// All of a query but its terms.
struct Selection {
  /// With `may_write`, the query is a mutable ledger's, and may build an index that it needs.
  Selection(const World& source, bool may_write) noexcept;
  Selection(const Selection& other);
  Selection& operator=(const Selection& other);
  ~Selection();

  void narrow(Subset subset);
  /// The same matches, without the cost of `order_by`.
  [[nodiscard]] const Selection& unordered() const noexcept;
  /// From now on its copies use its caches, so that passing it by value loses nothing.
  void share_caches() {
    cache.share();
    pool_cache.share();
  }
  /// The entity indices that are in every subset. There must be at least one subset.
  [[nodiscard]] std::vector<std::uint32_t> subset_members() const;
  /// The links of the one subset, if that is the sources of a living target. Otherwise null.
  [[nodiscard]] const LinkTable* sole_links() const noexcept;
  /// The order, if there is one that no value decides and nothing is narrowed. Otherwise null.
  [[nodiscard]] std::shared_ptr<const Ordering> structural_order() const noexcept;

  const World* world;
  bool writes;
  std::vector<Subset> subsets;
  QueryCache cache;
  QueryCache pool_cache;
};

}  // namespace tarn::detail
