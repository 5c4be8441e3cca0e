// The result of a join, in the forms that a loop runs fastest on.
//
// A lane is a term that passes an argument. Where consecutive entities are in consecutive rows of
// every lane, they form a run: one first row per lane, and the loop over it is plain array code
// that the compiler vectorises. Where a filter drops rows here and there, the rest are picked from
// such a run, by their offsets. Other entities come scattered, up to 256 at a time, with every row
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
inline constexpr std::uint32_t batch_size = 256;

/// Stands for the rows of a type that is not registered.
[[nodiscard]] const SparseIntSet& no_entities() noexcept;

struct Chunk {
  const std::uint32_t* ids = nullptr;  ///< each plus `id_bias`, which is 0 if it is scattered
  /// In a run, `rows[lane]` is the first row. Otherwise a row is `rows[lane * stride + i]`.
  const std::uint32_t* rows = nullptr;
  /// If set, `ids` and `rows` are those of a run, of which it has the entities at these offsets.
  const std::uint8_t* picks = nullptr;
  std::uint32_t size = 0;
  std::uint32_t stride = 0;  ///< 0 unless it is scattered
  std::uint32_t id_bias = 0;

  [[nodiscard]] static Chunk run(IdSpan ids, const std::uint32_t* rows) noexcept {
    return {.ids = ids.words, .rows = rows, .size = ids.size, .id_bias = ids.bias};
  }

  explicit operator bool() const noexcept { return size != 0; }
  [[nodiscard]] bool is_run() const noexcept { return stride == 0 && picks == nullptr; }

  /// It is indexed by `offset`.
  [[nodiscard]] IdSpan id_span() const noexcept { return {ids, id_bias, size}; }
  [[nodiscard]] std::uint32_t offset(std::uint32_t at) const noexcept {
    return picks != nullptr ? picks[at] : at;
  }
  [[nodiscard]] std::uint32_t id(std::uint32_t at) const noexcept { return id_span()[offset(at)]; }
  [[nodiscard]] std::uint32_t row(std::size_t lane, std::uint32_t at) const noexcept {
    if (stride != 0) return rows[(lane * stride) + at];
    return rows[lane] == no_row ? no_row : rows[lane] + offset(at);
  }
  /// How many entities from the `at`th on lie in consecutive rows of each of the `lanes`.
  [[nodiscard]] std::uint32_t adjacent(std::uint32_t at, std::size_t lanes) const noexcept;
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
    if (piece.form != Form::listed_run && piece.form != Form::scattered) {
      Chunk chunk = Chunk::run(piece.ids, words);
      if (piece.form == Form::picked) chunk.picks = picks_.data() + words[lanes_];
      return chunk;
    }
    return {.ids = words,
            .rows = words + piece.ids.size,
            .size = piece.ids.size,
            .stride = piece.form == Form::listed_run ? 0 : piece.ids.size};
  }

  void append(const Chunk& chunk);

  FlatArray<Group> groups;

 private:
  /// The driver has the ids of the first two.
  enum class Form : std::uint8_t { run, picked, listed_run, scattered };

  struct Piece {
    std::size_t offset;  // in words_: any ids, its rows, and where any picks are
    IdSpan ids;          // only its size counts, unless the driver has them
    Form form;
  };

  std::size_t lanes_;
  const SparseIntSet* driver_;
  std::size_t size_ = 0;
  FlatArray<Piece> pieces_;
  FlatArray<std::uint32_t> words_;
  FlatArray<std::uint8_t> picks_;
};

}  // namespace tarn::detail
