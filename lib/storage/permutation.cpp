#include <string>

#include <tarn/core/error.hpp>
#include <tarn/storage/permutation.hpp>

namespace tarn {

bool Permutation::is_identity() const noexcept { return std::ranges::is_sorted(rows_); }

void Permutation::check_size(std::size_t size, std::string_view owner) const {
  if (rows_.size() == size) return;
  detail::raise(ErrorCode::invalid_argument,
                {"the permutation orders ", std::to_string(rows_.size()), " rows, but ", owner,
                 " has ", std::to_string(size)});
}

void Permutation::check_each_once() const {
  std::vector<bool> seen(rows_.size());
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    const std::uint32_t row = rows_[at];
    if (row >= seen.size() || seen[row]) {
      detail::raise(ErrorCode::invalid_argument,
                    {"entry ", std::to_string(at), " of the permutation ",
                     row >= seen.size() ? "is not a row" : "repeats a row"});
    }
    seen[row] = true;
  }
}

void Permutation::apply(FunctionRef<void(std::size_t, std::size_t)> swap_rows) const {
  std::vector<bool> placed(rows_.size());
  for (std::size_t start = 0; start < rows_.size(); ++start) {
    if (placed[start]) continue;
    for (std::size_t at = start; rows_[at] != start; at = rows_[at]) {
      swap_rows(at, rows_[at]);
      placed[rows_[at]] = true;
    }
  }
}

}  // namespace tarn
