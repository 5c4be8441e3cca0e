#pragma once

#include <cstdint>
#include <memory>

#include <tarn/query/matches.hpp>

namespace tarn::detail {

class Ranking;

/// The state of all that a join reads. Each part only grows, so equal stamps mean no change.
struct Stamp {
  std::uint64_t epoch = 0;
  std::uint64_t shapes = 0;
  const void* driver = nullptr;
  const void* grouped_by = nullptr;

  friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// What a kept query remembers. It keeps matches only if a join has run to its end under the same
/// stamp, so a query that is used once, stops early, or whose storages change every frame, pays
/// nothing for them.
///
/// Threads may share it: one that finds it in use goes without.
class QueryCache {
 public:
  struct Lookup {
    std::shared_ptr<const Matches> matches;
    bool worth_keeping = false;
  };

  QueryCache() noexcept;
  /// A copy starts empty, unless `share` has been called.
  QueryCache(const QueryCache& other) noexcept;
  QueryCache& operator=(const QueryCache& other) noexcept;
  ~QueryCache();

  /// Makes it and its later copies one cache.
  void share();

  [[nodiscard]] Lookup look_up(const Stamp& stamp) const noexcept;
  /// With null `matches`, it only notes that a join has ended.
  void keep(const Stamp& stamp, std::shared_ptr<const Matches> matches) const noexcept;
  /// Where the ordered queries of one kind that are made from this one keep their last order.
  [[nodiscard]] std::shared_ptr<Ranking> ranking(const void* kind) const;

 private:
  class Turn;
  struct Rankings;

  mutable bool in_use_ = false;
  mutable bool stamped_ = false;
  mutable Stamp stamp_;
  mutable std::shared_ptr<const Matches> matches_;
  mutable std::shared_ptr<Rankings> rankings_;
  std::shared_ptr<const QueryCache> shared_;  // if set, it stands in for this one
};

}  // namespace tarn::detail
