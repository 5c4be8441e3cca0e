#include "maps.hpp"

#include <algorithm>

namespace tarn::detail {
namespace {

constexpr std::size_t most_with_extras = set_page / 8;

}  // namespace

Maps::Maps(Kinds& kinds, FlatArray<LooseEntity>& loose) {
  LooseEntity* kept = loose.begin();
  for (LooseEntity *first = loose.begin(), *end = nullptr; first != loose.end(); first = end) {
    const auto page_of = [](const LooseEntity& entity) { return entity.id / set_page; };
    LooseEntity* limit = first + std::min<std::ptrdiff_t>(set_page, loose.end() - first);
    end = std::ranges::upper_bound(first, limit, page_of(*first), {}, page_of);
    if (!take(kinds, {first, end})) kept = kept == first ? end : std::copy(first, end, kept);
  }
  loose.resize_for_overwrite(static_cast<std::size_t>(kept - loose.begin()));
  std::ranges::sort(starts_);
}

bool Maps::take(Kinds& kinds, std::span<const LooseEntity> page) {
  const IdSpan ids = IdSpan::counting(page[0].id / set_page * set_page, set_page);
  const std::size_t before = starts_.size();
  for (const std::uint32_t column : kinds.columns(page[0].kind)) {
    const SparseIntSet& rows = kinds.rows(column);
    const std::size_t row = rows.row_of(ids[0]);
    if (row != SparseIntSet::npos && !kinds.goes_by_pool(column) &&
        rows.common_rows(row, ids) == set_page) {
      starts_.emplace_back(column, static_cast<std::uint32_t>(row));
    }
  }
  const std::size_t width = starts_.size() - before;
  if (width == 0) return false;

  std::size_t with_extras = 0;
  std::uint64_t rows = 0;
  for (const LooseEntity& entity : page) {
    with_extras += kinds.width(entity.kind) > width ? 1U : 0U;
    rows += kinds.width(entity.kind);
  }
  const bool is_map = with_extras <= most_with_extras;
  is_map ? void(loose_rows_ += rows) : starts_.resize(before);
  return is_map;
}

bool Maps::overlap(std::uint32_t column, std::uint32_t first_row) const noexcept {
  const auto after = std::ranges::lower_bound(starts_, Start(column, first_row + block_rows));
  return after != starts_.begin() && after[-1].first == column &&
         after[-1].second + set_page > first_row;
}

bool Maps::overlap(const BlockTable& blocks, BlockTable::Block block) const noexcept {
  const std::uint32_t* first_row = blocks.first_rows(block);
  return !starts_.empty() && std::ranges::any_of(blocks.columns(block), [&](std::uint32_t column) {
    return overlap(column, *first_row++);
  });
}

}  // namespace tarn::detail
