#include <algorithm>

#include <tarn/align/block_table.hpp>
#include <tarn/core/undo.hpp>

namespace tarn::detail {
namespace {

/// By an eighth, where doubling would double what an entity costs.
void grow_gently(FlatArray<std::uint32_t>& words, std::size_t size) {
  if (size > words.capacity()) words.reserve(size + (size / 8) + 8);
  if (size > words.size()) words.resize(size);
}

}  // namespace

std::uint32_t BlockTable::next_hole(Seat seat) const noexcept {
  for (std::uint32_t at = seat.number; at < block_rows; at += 64 - (at % 64)) {
    const std::uint64_t rest = hole_bits(seat.block, at - (at % 64)) >> (at % 64);
    if (rest != 0) return at + static_cast<std::uint32_t>(std::countr_zero(rest));
  }
  return block_rows;
}

std::uint32_t BlockTable::first_taken(Block block) const noexcept {
  std::uint32_t first = 0;
  while (~hole_bits(block, first) == 0) first += 64;
  return first + static_cast<std::uint32_t>(std::countr_one(hole_bits(block, first)));
}

void BlockTable::set_current(std::uint32_t column, const SparseIntSet& rows) {
  if (column >= shapes_.size()) shapes_.resize(column + 1);
  shapes_[column] = rows.shape();
}

void BlockTable::vacate_all(Block block) noexcept {
  std::fill_n(&records_[block + 1], hole_words, ~0U);
}

BlockTable::Block BlockTable::add(std::span<const std::uint32_t> columns,
                                  const std::uint32_t* first_rows) {
  const std::uint32_t archetype = archetypes_.intern(columns);
  grow_gently(spares_, archetypes_.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    while (starts_.size() <= columns[at]) starts_.emplace_back(records_.memory());
    grow_gently(starts_[columns[at]], (first_rows[at] / block_rows) + 1);
  }

  const std::size_t words = header_words + columns.size();
  Block block = spares_[archetype];
  if (block != none) {
    spares_[archetype] = records_[block + 1];
    spare_words_ -= words;
  } else {
    block = std::max<Block>(1, static_cast<Block>(records_.size()));
    grow_gently(records_, block + words);
  }
  records_[block] = (2 * archetype) + 1;
  std::fill_n(&records_[block + 1], hole_words, 0);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::uint32_t row = first_rows[at];
    records_[block + header_words + at] = row;
    starts_[columns[at]][row / block_rows] = (block * block_rows) + (row % block_rows);
  }
  return block;
}

void BlockTable::remove(Block block) noexcept {
  const std::span<const std::uint32_t> ids = columns(block);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    starts_[ids[at]][first_rows(block)[at] / block_rows] = 0;
  }
  --records_[block];
  records_[block + 1] = std::exchange(spares_[archetype(block)], block);
  spare_words_ += header_words + ids.size();
}

void BlockTable::copy_from(const BlockTable& other) {
  if (other.empty()) return clear();
  Undo undo([this] { clear(); });
  records_ = other.records_;
  while (starts_.size() < other.starts_.size()) starts_.emplace_back(records_.memory());
  starts_.resize(other.starts_.size());
  std::ranges::copy(other.starts_, starts_.begin());
  archetypes_ = other.archetypes_;
  spares_ = other.spares_;
  spare_words_ = other.spare_words_;
  shapes_.clear();
  undo.dismiss();
}

MemoryUsage BlockTable::memory_usage() const noexcept {
  MemoryUsage bytes = heap_bytes(records_) + heap_bytes(starts_) + archetypes_.memory_usage() +
                      heap_bytes(spares_) + heap_bytes(shapes_);
  for (const auto& entries : starts_) bytes += heap_bytes(entries);
  return bytes;
}

}  // namespace tarn::detail
