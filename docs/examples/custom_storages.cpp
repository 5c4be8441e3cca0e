#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>

#include <tarn/tarn.hpp>
#include <tarn/testing/conformance.hpp>

/// Grows chunk by chunk, so that adding a row never moves the others.
template <class T>
class Chunked : public tarn::StorageBase<Chunked<T>, T> {
 public:
  [[nodiscard]] const tarn::SparseIntSet& indices() const { return indices_; }
  [[nodiscard]] T& value_at(std::size_t row) { return values_[row]; }
  [[nodiscard]] const T& value_at(std::size_t row) const { return values_[row]; }

  void set(tarn::Entity entity, T value) {
    if (T* stored = this->try_get(entity)) {
      *stored = std::move(value);
      return;
    }
    indices_.insert(entity.index());
    try {
      values_.push_back(std::move(value));
    } catch (...) {
      indices_.erase(entity.index());
      throw;
    }
  }

  bool remove(tarn::Entity entity) {
    return indices_.erase(entity.index(), [this](std::size_t row) {
      if (row + 1 != values_.size()) values_[row] = std::move(values_.back());
      values_.pop_back();
    });
  }

  void swap_rows(std::size_t a, std::size_t b) {
    indices_.swap_rows(a, b, [&] { std::swap(values_[a], values_[b]); });
  }

  void clear() {
    values_.clear();
    indices_.clear();
  }

 private:
  tarn::SparseIntSet indices_;
  std::deque<T> values_;
};

TARN_CONFORMANCE_SUITE(ChunkedTests, Chunked);

/// One cell for each entity index below `cells`; a cell with no value holds `blank`.
template <class T, std::uint32_t cells>
class Grid : public tarn::StorageBase<Grid<T, cells>, T> {
 public:
  explicit Grid(T blank) : blank_(blank) { cells_.fill(blank); }

  [[nodiscard]] const tarn::SparseIntSet& indices() const { return indices_; }
  [[nodiscard]] T& value_at(std::size_t row) { return cells_[indices_[row]]; }
  [[nodiscard]] const T& value_at(std::size_t row) const { return cells_[indices_[row]]; }

  void set(tarn::Entity entity, T value) {
    T& cell = cells_.at(entity.index());
    indices_.insert(entity.index());
    cell = value;
  }

  bool remove(tarn::Entity entity) {
    if (!indices_.erase(entity.index())) return false;
    cells_[entity.index()] = blank_;
    return true;
  }

  void swap_rows(std::size_t a, std::size_t b) { indices_.swap_rows(a, b); }

  void clear() {
    indices_.clear();
    cells_.fill(blank_);
  }

 private:
  tarn::SparseIntSet indices_;
  std::array<T, cells> cells_;
  T blank_;
};

struct Tile {
  using tarn_storage = Grid<Tile, 256>;
  char glyph;
  int height;
};

template <>
struct tarn::conformance_traits<Grid<Tile, 256>> {
  static constexpr std::uint32_t index_limit = 256;
  static Tile make_value(int number) { return {'#', number}; }
  static Grid<Tile, 256> make_storage() { return Grid<Tile, 256>(Tile{'.', 0}); }
};

TARN_CONFORMANCE_SUITE_FOR(GridTests, Grid<Tile, 256>);

TEST(GridInALedger, GetsItsArgumentsFromRegisterStorage) {
  tarn::Ledger ledger;
  ledger.register_storage<Tile>(Tile{'.', 0});
  const tarn::Entity peak = ledger.create(Tile{'^', 9});
  EXPECT_EQ(ledger.get<Tile>(peak).height, 9);
}
