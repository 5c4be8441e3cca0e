#pragma once

#include <cstddef>

#include <tarn/core/flow.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn {

/// The matches of a query that are in one pool. It is good only inside the body of `each_pool`.
template <class Loop>
class PoolMatches {
 public:
  PoolMatches(const Loop& loop, const detail::Matches& matches, const detail::Matches::Group& group,
              PoolId id) noexcept
      : loop_(&loop), matches_(&matches), group_(&group), id_(id) {}

  [[nodiscard]] PoolId pool() const noexcept { return id_; }
  [[nodiscard]] std::size_t count() const noexcept { return group_->size; }

  /// Takes the same body as the query's `each`. Returns `Flow::stop` if that stopped it, which the
  /// body of `each_pool` may return in turn.
  template <class Body>
  Flow each(Body&& body) const {
    if constexpr (detail::check_body<Loop, Body>()) {
      for (std::size_t at = group_->first_chunk; at != group_->end_chunk; ++at) {
        const detail::Chunk chunk = matches_->chunk(at);
        if (at + 1 != matches_->chunk_count()) loop_->prefetch(matches_->chunk(at + 1));
        if (loop_->run(chunk, 0, chunk.size, body) == Flow::stop) return Flow::stop;
      }
    }
    return Flow::next;
  }

 private:
  const Loop* loop_;
  const detail::Matches* matches_;
  const detail::Matches::Group* group_;
  PoolId id_;
};

}  // namespace tarn
