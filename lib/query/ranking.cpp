#include <algorithm>
#include <utility>
#include <vector>

#include <tarn/core/radix_sort.hpp>
#include <tarn/query/ranking.hpp>
#include <tarn/storage/permutation.hpp>

namespace tarn::detail {
namespace {

struct Ranked {
  std::uint64_t number;
  std::uint32_t id;
  std::uint32_t place;
};

void sort_ranked(FlatArray<Ranked>& items) {
  constexpr std::size_t few = 512;
  if (items.size() <= few) {
    std::ranges::sort(items, {},
                      [](const Ranked& item) { return std::pair(item.number, item.id); });
    return;
  }
  radix_sort<11>(items, &Ranked::id);
  radix_sort<11>(items, &Ranked::number);
}

}  // namespace

void Ranking::update(const std::shared_ptr<const Matches>& matches,
                     std::span<const std::uint32_t> lanes) {
  if (source_.lock() == matches) return;
  last_places_.clear();
  for (std::size_t place = 0; place < size_; ++place) last_places_.insert(id(place));

  const std::size_t width = 1 + lanes.size();
  FlatArray<std::uint32_t> words;
  words.resize_for_overwrite((size_ + matches->size()) * width);
  std::fill_n(words.data(), size_ * width, Entity::null_index);
  std::size_t end = size_;
  for (std::size_t piece = 0; piece < matches->chunk_count(); ++piece) {
    const Chunk chunk = matches->chunk(piece);
    for (std::uint32_t at = 0; at < chunk.size; ++at) {
      const std::size_t last_place = last_places_.row_of(chunk.id(at));
      std::uint32_t* out = &words[(last_place != SparseIntSet::npos ? last_place : end++) * width];
      *out = chunk.id(at);
      for (const std::uint32_t lane : lanes) *++out = chunk.row(lane, at);
    }
  }

  std::size_t kept = 0;
  for (std::size_t first = 0; first < end * width; first += width) {
    if (words[first] == Entity::null_index) continue;
    for (std::size_t word = 0; word < width; ++word) words[kept++] = words[first + word];
  }
  words_ = std::move(words);
  width_ = width;
  size_ = matches->size();
  source_ = matches;
}

template <class Before, class Sort>
void Ranking::restore_order(const Before& before, const Sort& sort_places) {
  FlatArray<std::uint32_t> ordered;
  ordered.resize_for_overwrite(size_);
  std::size_t count = 0;
  std::vector<std::uint32_t> strays;
  for (std::uint32_t place = 0; place < size_; ++place) {
    if (count != 0 && before(place, ordered[count - 1])) {
      strays.push_back(ordered[--count]);
      strays.push_back(place);
    } else {
      ordered[count++] = place;
    }
  }
  if (strays.empty()) return;
  sort_places(strays);

  FlatArray<std::uint32_t> words;
  words.resize_for_overwrite(size_ * width_);
  auto take = [out = words.data(), in = words_.data(), width = width_](std::size_t place) mutable {
    for (std::size_t word = 0; word < width; ++word) *out++ = in[(place * width) + word];
  };
  std::size_t next = 0;
  for (const std::uint32_t stray : strays) {
    while (next != count && before(ordered[next], stray)) take(ordered[next++]);
    take(stray);
  }
  while (next != count) take(ordered[next++]);
  words_ = std::move(words);
}

void Ranking::sort(std::span<const std::uint64_t> numbers) {
  const auto before = [&](std::uint32_t a, std::uint32_t b) {
    return numbers[a] != numbers[b] ? numbers[a] < numbers[b] : id(a) < id(b);
  };
  restore_order(before, [&](std::vector<std::uint32_t>& places) {
    FlatArray<Ranked> items;
    items.reserve(places.size());
    for (const std::uint32_t place : places) items.push_back({numbers[place], id(place), place});
    sort_ranked(items);
    std::ranges::transform(items, places.begin(), &Ranked::place);
  });
}

void Ranking::sort(FunctionRef<bool(std::uint32_t, std::uint32_t)> less) {
  // The ids say which way a tie goes, and so which one comparison settles it.
  const auto before = [&](std::uint32_t a, std::uint32_t b) {
    return id(a) < id(b) ? !less(b, a) : less(a, b);
  };
  restore_order(before, [&](std::vector<std::uint32_t>& places) {
    const std::vector<std::uint32_t> unsorted = places;
    const Permutation order = sorted_order(places.size(), [&](std::uint32_t a, std::uint32_t b) {
      return before(unsorted[a], unsorted[b]);
    });
    std::ranges::transform(order.rows(), places.begin(),
                           [&](std::uint32_t at) { return unsorted[at]; });
  });
}

}  // namespace tarn::detail
