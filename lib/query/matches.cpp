#include <algorithm>

#include <tarn/query/matches.hpp>

namespace tarn::detail {

const SparseIntSet& no_entities() noexcept {
  static const SparseIntSet none;
  return none;
}

std::uint32_t Chunk::adjacent(std::uint32_t at, std::size_t lanes) const noexcept {
  if (is_run()) return size - at;
  const auto follows = [&](std::uint32_t next) {
    if (picks != nullptr) return picks[next] == picks[next - 1] + 1;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::uint32_t before = row(lane, next - 1);
      if (row(lane, next) != (before == no_row ? no_row : before + 1)) return false;
    }
    return true;
  };
  std::uint32_t end = at + 1;
  while (end < size && follows(end)) ++end;
  return end - at;
}

void Matches::append(const Chunk& chunk) {
  const auto keep = [this](const std::uint32_t* words, std::size_t count) {
    words_.resize_for_overwrite(words_.size() + count);
    std::copy_n(words, count, words_.end() - count);
  };
  const bool in_driver = chunk.stride == 0 && driver_ != nullptr;
  // Filled in place: a copy would read back what has just been written in parts, and stall.
  pieces_.resize_for_overwrite(pieces_.size() + 1);
  Piece& piece = pieces_.back();
  piece.offset = words_.size();
  piece.ids = chunk.id_span();
  if (in_driver) {
    piece.form = chunk.is_run() ? Form::run : Form::picked;
  } else {
    piece.form = chunk.is_run() ? Form::listed_run : Form::scattered;
    keep(chunk.ids, chunk.size);
  }
  if (chunk.stride == 0) {
    for (std::size_t lane = 0; lane < lanes_; ++lane) words_.push_back(chunk.rows[lane]);
  } else {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      keep(chunk.rows + (lane * chunk.stride), chunk.size);
    }
  }
  if (chunk.picks != nullptr) {
    words_.push_back(static_cast<std::uint32_t>(picks_.size()));
    picks_.resize_for_overwrite(picks_.size() + chunk.size);
    std::copy_n(chunk.picks, chunk.size, picks_.end() - chunk.size);
  }
  size_ += chunk.size;
}

}  // namespace tarn::detail
