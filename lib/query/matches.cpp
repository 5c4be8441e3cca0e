#include <tarn/query/matches.hpp>

namespace tarn::detail {

const SparseIntSet& no_entities() noexcept {
  static const SparseIntSet none;
  return none;
}

void Matches::append(const Chunk& chunk) {
  Piece piece{
      .offset = words_.size(), .size = chunk.size, .driver_row = no_row, .is_run = chunk.is_run()};
  if (chunk.is_run() && driver_ != nullptr) {
    piece.driver_row = static_cast<std::uint32_t>(chunk.ids - driver_->data());
  } else {
    words_.insert(words_.end(), chunk.ids, chunk.ids + chunk.size);
  }
  if (chunk.is_run()) {
    words_.insert(words_.end(), chunk.rows, chunk.rows + lanes_);
  } else {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      const std::uint32_t* rows = chunk.rows + (lane * chunk.stride);
      words_.insert(words_.end(), rows, rows + chunk.size);
    }
  }
  pieces_.push_back(piece);
  size_ += chunk.size;
}

}  // namespace tarn::detail
