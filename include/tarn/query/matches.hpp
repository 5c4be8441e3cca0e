// The result of a join, in the two forms that a loop runs fastest on.
//
// A lane is a term that passes an argument. Where consecutive entities are in consecutive rows of
// every lane, they form a run: one first row per lane, and the loop over it is plain array code
// that the compiler vectorises. Other entities come scattered, up to 256 at a time, with every row
// looked up beforehand so that the cache misses overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// The row of an optional lane for an entity that has none.
inline constexpr std::uint32_t no_row = 0xFFFF'FFFF;
inline constexpr std::uint32_t block_size = 256;

/// Stands for the rows of a type that is not registered.
[[nodiscard]] const SparseIntSet& no_entities() noexcept;

struct Chunk {
  const std::uint32_t* ids = nullptr;  ///< null in a run whose ids count up from `first_id`
  /// In a run, `rows[lane]` is the first row. Otherwise a row is `rows[lane * stride + i]`.
  const std::uint32_t* rows = nullptr;
  std::uint32_t size = 0;
  std::uint32_t stride = 0;  ///< 0 in a run
  std::uint32_t first_id = 0;

  [[nodiscard]] static Chunk run(IdSpan ids, const std::uint32_t* rows) noexcept {
    return {.ids = ids.listed, .rows = rows, .size = ids.size, .first_id = ids.first};
  }

  [[nodiscard]] IdSpan id_span() const noexcept { return {ids, first_id, size}; }
  [[nodiscard]] std::uint32_t id(std::size_t at) const noexcept { return id_span()[at]; }
  explicit operator bool() const noexcept { return size != 0; }
  [[nodiscard]] bool is_run() const noexcept { return stride == 0; }

  [[nodiscard]] std::uint32_t row(std::size_t lane, std::uint32_t at) const noexcept {
    if (!is_run()) return rows[(lane * stride) + at];
    return rows[lane] == no_row ? no_row : rows[lane] + at;
  }
};

/// Chunks that are kept. They are good until a storage of the query changes shape.
class Matches {
 public:
  /// The chunks of one pool, in `each_pool`.
  struct Group {
    std::uint32_t pool;
    std::uint32_t size;
    std::size_t first_chunk;
    std::size_t end_chunk;
  };

  /// Runs are stretches of `driver`; if that is null they bring their own ids.
  Matches(std::size_t lanes, const SparseIntSet* driver) noexcept
      : lanes_(lanes), driver_(driver) {}

  /// The number of entities.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t chunk_count() const noexcept { return pieces_.size(); }

  [[nodiscard]] Chunk chunk(std::size_t at) const noexcept {
    const Piece& piece = pieces_[at];
    const std::uint32_t* words = words_.data() + piece.offset;
    if (piece.is_run && driver_ != nullptr) return Chunk::run(piece.ids, words);
    return {.ids = words,
            .rows = words + piece.ids.size,
            .size = piece.ids.size,
            .stride = piece.is_run ? 0 : piece.ids.size};
  }

  void append(const Chunk& chunk);

  FlatArray<Group> groups;

 private:
  struct Piece {
    std::size_t offset;  // in words_: its ids, unless the driver has them, then its rows
    IdSpan ids;          // only its size counts, unless the driver has them
    bool is_run;
  };

  std::size_t lanes_;
  const SparseIntSet* driver_;
  std::size_t size_ = 0;
  FlatArray<Piece> pieces_;
  FlatArray<std::uint32_t> words_;
};

}  // namespace tarn::detail
