// Groups the matches of a join by pool, with a counting sort over stretches rather than entities:
// where rows go by pool the stretches are long, and grouping costs next to nothing.
#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <tarn/core/flat_array.hpp>
#include <tarn/query/join.hpp>

namespace tarn::detail {
namespace {

/// A shorter stretch is taken apart, because the scattered loop is as fast.
constexpr std::uint32_t good_stretch = 8;

/// Matches that are in one pool and in consecutive rows. Each has some words: its size, its id (if
/// the size is 1) or its place among the join's ids, then its first row in each lane. They are kept
/// word by word, as a scattered chunk is.
class Stretches {
 public:
  Stretches(std::size_t lanes, const PoolTable& pools)
      : lanes_(lanes), table_(&pools), words_(lanes + 2) {}

  /// `end` is the place among the join's ids that comes after the chunk.
  void split(const Chunk& chunk, std::size_t end) {
    if (!chunk.is_run()) return add_singles(chunk, 0, chunk.size);
    const NarrowArray::View pool_of = table_->pool_of().view();
    const std::size_t first_row = chunk.rows[lanes_];
    std::uint32_t done = 0;
    for (std::uint32_t at = 0; at + good_stretch <= chunk.size; ++at) {
      const std::size_t row = first_row + at;
      if (pool_of[row] != pool_of[row + good_stretch - 1]) continue;
      const std::uint32_t most = std::min(chunk.size - at, table_->size_of(pool_of[row]));
      const auto size = static_cast<std::uint32_t>(table_->pool_of().run_length(row, most));
      if (size < good_stretch) continue;
      if (done != at) add_singles(chunk, done, at);
      pools_.push_back(pool_of[row]);
      words_[0].push_back(size);
      words_[1].push_back(static_cast<std::uint32_t>(end - chunk.size + at));
      for (std::size_t lane = 0; lane < lanes_; ++lane)
        words_[lane + 2].push_back(chunk.row(lane, at));
      done = at + size;
      at = done - 1;
    }
    if (done != chunk.size) add_singles(chunk, done, chunk.size);
  }

  /// In the order of the pools, and within each as they came.
  void emit(Matches& matches, const auto& ids_at) {
    const auto count = static_cast<std::uint32_t>(pools_.size());
    const FlatArray<std::uint32_t> ends = sort();
    const std::uint32_t* sizes = sorted_.data();
    std::vector<std::uint32_t> rows(lanes_);
    for (std::uint32_t pool = 0, at = 0; at != count; ++pool) {
      if (at == ends[pool]) continue;
      const std::size_t before = matches.size();
      const std::size_t first_chunk = matches.chunk_count();
      while (at != ends[pool]) {
        const std::uint32_t* ids = sizes + count + at;
        Chunk chunk{.ids = ids, .rows = ids + count, .stride = count};
        const std::uint32_t most = std::min(batch_size, ends[pool] - at);
        while (chunk.size < most && sizes[at + chunk.size] == 1) ++chunk.size;
        if (chunk) {
          at += chunk.size;
        } else {
          for (std::size_t lane = 0; lane < lanes_; ++lane) rows[lane] = chunk.row(lane, 0);
          chunk = Chunk::run(ids_at(*ids, sizes[at++]), rows.data());
        }
        matches.append(chunk);
      }
      matches.groups.push_back({pool, static_cast<std::uint32_t>(matches.size() - before),
                                first_chunk, matches.chunk_count()});
    }
  }

 private:
  static std::span<std::uint32_t> lengthen(FlatArray<std::uint32_t>& words, std::size_t count) {
    words.resize_for_overwrite(words.size() + count);
    return {words.end() - count, count};
  }

  void add_singles(const Chunk chunk, std::uint32_t first, std::uint32_t end) {
    const auto add = [first, end](FlatArray<std::uint32_t>& words, const auto& word_at) {
      std::uint32_t at = first;
      for (std::uint32_t& word : lengthen(words, end - first)) word = word_at(at++);
    };
    const NarrowArray::View pool_of = table_->pool_of().view();
    add(pools_, [&, last = lanes_](std::uint32_t at) { return pool_of[chunk.row(last, at)]; });
    add(words_[0], [](std::uint32_t /*at*/) { return 1U; });
    add(words_[1], [&](std::uint32_t at) { return chunk.id(at); });
    for (std::size_t lane = 0; lane < lanes_; ++lane)
      add(words_[lane + 2], [&](std::uint32_t at) { return chunk.row(lane, at); });
  }

  /// Fills `sorted_`, and returns where each pool ends there.
  FlatArray<std::uint32_t> sort() {
    FlatArray<std::uint32_t> next;
    next.resize(table_->extent());
    for (const std::uint32_t pool : pools_) ++next[pool];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    FlatArray<std::uint32_t> places = std::move(pools_);
    for (std::uint32_t& place : places) place = next[place]++;

    sorted_.reserve(words_.size() * places.size());
    for (const FlatArray<std::uint32_t>& words : words_) {
      const std::span<std::uint32_t> out = lengthen(sorted_, places.size());
      const std::uint32_t* word = words.data();
      for (const std::uint32_t place : places) out[place] = *word++;
    }
    return next;
  }

  std::size_t lanes_;
  const PoolTable* table_;
  FlatArray<std::uint32_t> pools_;
  std::vector<FlatArray<std::uint32_t>> words_;
  FlatArray<std::uint32_t> sorted_;  // those, one after the other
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
  auto grouped = std::make_shared<Matches>(plan_.lanes() - 1, driver_);
  stretches.emit(*grouped, [this](std::size_t at, std::uint32_t size) { return ids(at, size); });
  if (cacheable) selection.pool_cache.keep(stamp, grouped);
  return grouped;
}

}  // namespace tarn::detail
