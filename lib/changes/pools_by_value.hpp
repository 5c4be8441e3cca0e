#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/changes/patch_type.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::detail::changes {

/// Finds pools that no member names.
class PoolsByValue {
 public:
  explicit PoolsByValue(const PatchType& type) noexcept : type_(&type) {}

  void add(std::uint32_t pool, const void* value) { pools_[key_of(value)].push_back(pool); }

  /// Removes and returns the last added that may have this value and `fits`, or else `no_pool`.
  std::uint32_t take(const void* value, const auto& fits) {
    std::vector<std::uint32_t>& pools = pools_[key_of(value)];
    const auto found = std::find_if(pools.rbegin(), pools.rend(), fits);
    if (found == pools.rend()) return no_pool;
    const std::uint32_t pool = *found;
    pools.erase(std::next(found).base());
    return pool;
  }

 private:
  [[nodiscard]] std::uint64_t key_of(const void* value) const {
    return type_->can_hash() ? type_->digest_without_handles(value) : 0;
  }

  const PatchType* type_;
  boost::unordered_flat_map<std::uint64_t, std::vector<std::uint32_t>> pools_;
};

}  // namespace tarn::detail::changes
