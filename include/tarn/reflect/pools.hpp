// The verbs of a pooled component, by id. Each throws for a type that is not pooled; those that
// compare throw for one whose values cannot be compared.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::by_id {

struct PoolInfo {
  PoolId id{};
  const void* value = nullptr;  ///< good until the next write to the type
  std::size_t size = 0;
  bool pinned = false;
  bool interned = false;
};

void intern(Ledger& ledger, Entity entity, ComponentId id, Source value);
void intern(Ledger& ledger, std::span<const Entity> entities, ComponentId id, Source value);
void share(Ledger& ledger, Entity entity, ComponentId id, PoolName from);
void share(Ledger& ledger, std::span<const Entity> entities, ComponentId id, PoolName from);
/// Calls `edit` once for each pool that the entities are in: those of one pool go on sharing.
void modify(Ledger& ledger, std::span<const Entity> entities, ComponentId id, const Edit& edit);
void set_shared(Ledger& ledger, PoolName pool, ComponentId id, Source value);
void modify_shared(Ledger& ledger, PoolName pool, ComponentId id, const Edit& edit);
void pin(Ledger& ledger, PoolId pool, ComponentId id);
void unpin(Ledger& ledger, PoolId pool, ComponentId id);
std::size_t make_unique(Ledger& ledger, ComponentId id);

/// Throws if the pool has gone, or the entity has no value of its own.
[[nodiscard]] PoolInfo pool(const Ledger& ledger, PoolName pool, ComponentId id);
[[nodiscard]] bool has_pool(const Ledger& ledger, PoolId pool, ComponentId id);
[[nodiscard]] std::size_t pool_count(const Ledger& ledger, ComponentId id);
[[nodiscard]] std::optional<PoolId> find_pool(const Ledger& ledger, ComponentId id,
                                              const void* value);
/// In the order of their indices.
[[nodiscard]] std::vector<PoolInfo> pools(const Ledger& ledger, ComponentId id);
/// The members of a pool. The first call builds an index, as `PooledComponent::entity_pool` does.
[[nodiscard]] std::vector<Entity> entity_pool(Ledger& ledger, PoolName pool, ComponentId id);

}  // namespace tarn::by_id
