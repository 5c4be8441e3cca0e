#include <algorithm>

#include <tarn/query/matches.hpp>

namespace tarn::detail {

const SparseIntSet& no_entities() noexcept {
  static const SparseIntSet none;
  return none;
}

void Matches::append(const Chunk& chunk) {
  const auto keep = [this](const std::uint32_t* words, std::size_t count) {
    words_.resize_for_overwrite(words_.size() + count);
    std::copy_n(words, count, words_.end() - count);
  };
  const bool in_driver = chunk.is_run() && driver_ != nullptr;
  // Filled in place: a copy would read back what has just been written in parts, and stall.
  pieces_.resize_for_overwrite(pieces_.size() + 1);
  Piece& piece = pieces_.back();
  piece.offset = words_.size();
  piece.ids = chunk.id_span();
  piece.is_run = chunk.is_run();
  if (!in_driver) keep(chunk.ids, chunk.size);
  if (chunk.is_run()) {
    for (std::size_t lane = 0; lane < lanes_; ++lane) words_.push_back(chunk.rows[lane]);
  } else {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      keep(chunk.rows + (lane * chunk.stride), chunk.size);
    }
  }
  size_ += chunk.size;
}

}  // namespace tarn::detail
