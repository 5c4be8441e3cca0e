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
  Piece piece{
      .offset = words_.size(), .size = chunk.size, .driver_row = no_row, .is_run = chunk.is_run()};
  if (chunk.is_run() && driver_ != nullptr) {
    piece.driver_row = static_cast<std::uint32_t>(chunk.ids - driver_->data());
  } else {
    keep(chunk.ids, chunk.size);
  }
  if (chunk.is_run()) {
    for (std::size_t lane = 0; lane < lanes_; ++lane) words_.push_back(chunk.rows[lane]);
  } else {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      keep(chunk.rows + (lane * chunk.stride), chunk.size);
    }
  }
  pieces_.push_back(piece);
  size_ += chunk.size;
}

}  // namespace tarn::detail
