#include <algorithm>
#include <functional>
#include <tuple>

#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/inspect/stats.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/pools.hpp>

#include "parts.hpp"

namespace tarn::detail::inspect {
namespace {

/// The hash and the equality of a set of values, which it holds by address.
struct ByValue {
  const Type* type;

  std::size_t operator()(const void* value) const { return hash_described(*type, value); }
  bool operator()(const void* a, const void* b) const { return type->equal(a, b); }
};

std::size_t count_distinct(const Ledger& ledger, const TypeInfo& info) {
  const ByValue by_value{info.type};
  boost::unordered_flat_set<const void*, ByValue, ByValue> values(
      info.pooled ? info.pools : info.count, by_value, by_value);
  std::size_t pinned = 0;
  if (info.pooled) {
    for (const by_id::PoolInfo& pool : by_id::pools(ledger, info.id)) {
      pinned += pool.pinned ? 1 : 0;
      if (!pool.pinned) values.insert(pool.value);
    }
  } else {
    for (const Entity entity : by_id::holders(ledger, info.id)) {
      values.insert(by_id::get(ledger, entity, info.id));
    }
  }
  return values.size() + pinned;
}

// These two leave out the index of entities, which both kinds of storage have.

std::size_t plain_bytes(const TypeInfo& info) noexcept { return info.count * info.size; }

std::size_t pooled_bytes(const TypeInfo& info, std::size_t pools) noexcept {
  constexpr std::size_t record_and_hash_entry = 12 + 18;
  std::size_t index_width = 4;
  if (pools <= 65'536) index_width = pools <= 256 ? 1 : 2;
  return (info.count * index_width) +
         (pools * (info.size + info.alignment + record_and_hash_entry));
}

bool can_merge(const TypeInfo& info) noexcept {
  return !info.is_relation && info.type != nullptr && !io::is_blank(*info.type) &&
         info.pooled == info.comparable;
}

StorageStats measure_storage(const Ledger& ledger, const TypeInfo& info, Detail detail) {
  StorageStats storage{info};
  const MemoryUsage index = LedgerAccess::world(ledger).types.at(info.id).indices().memory_usage();
  const std::size_t now = info.pooled ? info.bytes - info.spare - index.used : plain_bytes(info);
  if (info.pooled) {
    storage.pooling_saves =
        static_cast<std::int64_t>(plain_bytes(info)) - static_cast<std::int64_t>(now);
  }
  if (detail == Detail::distinct && can_merge(info)) {
    storage.distinct = count_distinct(ledger, info);
    // A merge may add hash entries, and frees no more than the estimate for the pools that go.
    const std::size_t before = info.pooled ? std::min(now, pooled_bytes(info, info.pools)) : now;
    storage.could_save = before - std::min(before, pooled_bytes(info, *storage.distinct));
  }
  return storage;
}

}  // namespace

Stats measure(const Ledger& ledger, Detail detail) {
  const MemoryUsage memory = ledger.memory_usage();
  Stats stats{.entities = ledger.size(), .bytes = memory.total(), .spare = memory.spare};
  for (const TypeInfo& info : by_id::types(ledger)) {
    if (info.name == "tarn::Disabled") stats.disabled = info.count;
    if (info.name == "tarn::Prefab") stats.prefabs = info.count;
    stats.storages.push_back(measure_storage(ledger, info, detail));
  }
  std::ranges::sort(stats.storages, [](const StorageStats& a, const StorageStats& b) {
    return std::tie(b.info.bytes, a.info.id) < std::tie(a.info.bytes, b.info.id);
  });
  return stats;
}

void put_stats(JsonObject& json, const Stats& stats) {
  json.number("entities", stats.entities);
  json.number("disabled", stats.disabled);
  json.number("prefabs", stats.prefabs);
  json.number("bytes", stats.bytes);
  json.number("spare", stats.spare);
  json.objects("storages", stats.storages, [](JsonObject& item, const StorageStats& storage) {
    const TypeInfo& info = storage.info;
    item.text("name", info.name);
    item.text("storage", storage_name(info));
    item.number("count", info.count);
    item.number("bytes", info.bytes);
    item.number("spare", info.spare);
    item.number("pools", info.pooled ? std::optional(info.pools) : std::nullopt);
    item.number("pooling_saves", storage.pooling_saves);
    item.number("distinct", storage.distinct);
    item.number("could_save", storage.could_save);
  });
}

std::string_view storage_name(const TypeInfo& info) noexcept {
  if (info.is_relation) return "relation";
  return info.pooled ? "pooled" : "plain";
}

}  // namespace tarn::detail::inspect
