// Where a ledger's memory goes, and what pooling does or would do about it. As in
// `Ledger::memory_usage`, what a value owns on the heap is not counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <tarn/fwd.hpp>
#include <tarn/inspect/json.hpp>
#include <tarn/reflect/registry.hpp>

namespace tarn::detail::inspect {

struct StorageStats {
  TypeInfo info;
  /// For a pooled type: how many more bytes a plain storage would take. It can be negative.
  std::optional<std::int64_t> pooling_saves{};
  /// The pools that there would be with equal values merged, going by the described fields.
  std::optional<std::size_t> distinct{};
  /// An estimate of the bytes that pooling a plain type would save, or `make_unique` a pooled one.
  std::optional<std::size_t> could_save{};

  [[nodiscard]] bool would_gain_from_pooling() const noexcept {
    return !info.pooled && could_save.value_or(0) != 0;
  }
};

struct Stats {
  std::size_t entities = 0;
  std::size_t disabled = 0;
  std::size_t prefabs = 0;
  std::size_t bytes = 0;
  std::size_t spare = 0;                 ///< of those
  std::vector<StorageStats> storages{};  ///< the largest first
};

/// `counts` takes O(types). `distinct` also reads every value, for `distinct` and `could_save`.
enum class Detail : std::uint8_t { counts, distinct };

[[nodiscard]] Stats measure(const Ledger& ledger, Detail detail);
void put_stats(JsonObject& json, const Stats& stats);

/// "plain", "pooled" or "relation".
[[nodiscard]] std::string_view storage_name(const TypeInfo& info) noexcept;

}  // namespace tarn::detail::inspect
