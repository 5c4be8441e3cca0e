// Groups the matches of a join by pool, with a counting sort over stretches rather than entities:
// where rows go by pool the stretches are long, and grouping costs next to nothing.
#include <algorithm>
#include <utility>
#include <vector>

#include <tarn/core/flat_array.hpp>
#include <tarn/query/join.hpp>

namespace tarn::detail {
namespace {

/// A shorter stretch is taken apart, because the scattered loop is as fast.
constexpr std::uint32_t good_stretch = 8;

/// Matches that are in one pool and in consecutive rows, as words: its pool, its size, its id (if
/// the size is 1) or its place among the join's ids, then its first row in each lane.
class Stretches {
 public:
  Stretches(std::size_t lanes, const PoolTable& pools) : lanes_(lanes), pools_(&pools) {}

  /// `end` is the place among the join's ids that comes after the chunk.
  void split(const Chunk& chunk, std::size_t end) {
    for (std::uint32_t at = 0; at < chunk.size;) {
      const std::uint32_t row = chunk.row(lanes_, at);
      const std::uint32_t pool = pools_->pool_of()[row];
      const std::uint32_t most = std::min(chunk.size - at, pools_->size_of(pool));
      auto size =
          static_cast<std::uint32_t>(chunk.is_run() ? pools_->pool_of().run_length(row, most) : 1);
      if (size < good_stretch) size = 1;
      sorted_ = sorted_ && (words_.empty() || words_[words_.size() - width()] <= pool);
      words_.push_back(pool);
      words_.push_back(size);
      words_.push_back(size == 1 ? chunk.id(at)
                                 : static_cast<std::uint32_t>(end - chunk.size + at));
      for (std::size_t lane = 0; lane < lanes_; ++lane) words_.push_back(chunk.row(lane, at));
      at += size;
    }
  }

  void sort_by_pool() {
    if (sorted_) return;
    std::vector<std::size_t> places(std::size_t{pools_->extent()} + 1);
    for (std::size_t at = 0; at < words_.size(); at += width()) places[words_[at] + 1] += width();
    for (std::size_t pool = 1; pool < places.size(); ++pool) places[pool] += places[pool - 1];

    FlatArray<std::uint32_t> sorted;
    sorted.resize_for_overwrite(words_.size());
    for (std::size_t at = 0; at < words_.size(); at += width()) {
      std::size_t& place = places[words_[at]];
      for (std::size_t word = 0; word < width(); ++word) sorted[place++] = words_[at + word];
    }
    words_ = std::move(sorted);
  }

  void emit(Matches& matches, const auto& ids_at) const {
    std::vector<std::uint32_t> block((lanes_ + 1) * batch_size);
    Chunk scattered{.ids = block.data(), .rows = block.data() + batch_size, .stride = batch_size};
    const auto flush = [&] {
      if (scattered) matches.append(scattered);
      scattered.size = 0;
    };

    for (std::size_t at = 0; at < words_.size();) {
      Matches::Group group{words_[at], 0, matches.chunk_count(), 0};
      for (; at < words_.size() && words_[at] == group.pool; at += width()) {
        const std::uint32_t size = words_[at + 1];
        const std::uint32_t* rest = &words_[at + 2];
        group.size += size;
        if (size != 1) {
          flush();
          matches.append(Chunk::run(ids_at(rest[0], size), rest + 1));
          continue;
        }
        for (std::size_t word = 0; word <= lanes_; ++word) {
          block[(word * batch_size) + scattered.size] = rest[word];
        }
        if (++scattered.size == batch_size) flush();
      }
      flush();
      group.end_chunk = matches.chunk_count();
      matches.groups.push_back(group);
    }
  }

 private:
  [[nodiscard]] std::size_t width() const noexcept { return lanes_ + 3; }

  std::size_t lanes_;
  const PoolTable* pools_;
  FlatArray<std::uint32_t> words_;
  bool sorted_ = true;
};

}  // namespace

std::shared_ptr<const Matches> Join::by_pool(const Selection& selection, const PoolTable& pools) {
  Stamp stamp = full_stamp();
  stamp.shapes += pools.moves() + pools.epoch();
  stamp.grouped_by = &pools;
  const bool cacheable = selection.subsets.empty();
  if (cacheable) {
    if (auto found = selection.pool_cache.look_up(stamp).matches) return found;
  }

  Stretches stretches(plan_.lanes() - 1, pools);
  while (const Chunk chunk = find_next()) stretches.split(chunk, at_);
  stretches.sort_by_pool();
  auto grouped = std::make_shared<Matches>(plan_.lanes() - 1, driver_);
  stretches.emit(*grouped, [this](std::size_t at, std::uint32_t size) { return ids(at, size); });
  if (cacheable) selection.pool_cache.keep(stamp, grouped);
  return grouped;
}

}  // namespace tarn::detail
