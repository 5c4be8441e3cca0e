// Finds the matches of a query, a chunk at a time.
//
// It walks the smallest set that covers the query, the driver. At each place it first tries for a
// run, by comparing the packed ids of the other storages with the driver's, which is far cheaper
// than look-ups. After a few short runs in a row it takes the data for shuffled, and resolves a
// block by look-ups before it tries again. Either way the order is the driver's.
//
// It knows no component type, so it is compiled once; only the loop over a chunk is a template.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <tarn/core/flat_array.hpp>
#include <tarn/query/few.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/plan.hpp>
#include <tarn/query/row_mask.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/query/terms.hpp>

namespace tarn::detail {

class Join {
 public:
  /// `selection` need only outlive the constructor and the calls that take it again.
  Join(const Selection& selection, std::span<const Term> terms);
  Join(const Join&) = delete;
  Join& operator=(const Join&) = delete;
  ~Join();

  /// Takes the matches from the query's cache, or puts them there if they look worth it.
  void use_cache(const Selection& selection);

  /// The next chunk, or an empty one at the end. It is good until the next call.
  Chunk next() {
    if (!kept_) return find_next();
    return at_ < kept_->chunk_count() ? kept_->chunk(at_++) : Chunk{};
  }

  /// The set that the ids of a chunk may point into; null if it walks a list of its own.
  [[nodiscard]] const SparseIntSet* driver() const noexcept { return driver_; }

  // Each of these uses up the join.

  [[nodiscard]] std::size_t count();
  [[nodiscard]] std::vector<Entity> entities();
  [[nodiscard]] std::shared_ptr<const Matches> matches();
  /// The matches, grouped by their pool in the last lane, which they then lack.
  [[nodiscard]] std::shared_ptr<const Matches> by_pool(const Selection& selection,
                                                       const PoolTable& pools);

  /// For loops that defer nothing: whether anything that the join reads has changed.
  [[nodiscard]] bool disturbed() const noexcept {
    return plan_.stamp() != stamp_ || (entities_ != nullptr && walked_shapes() != walked_shapes_);
  }
  /// Throws if a storage that it walks has changed shape.
  void check_walked() const;
  /// Goes on after the `at`th entity of the last chunk, by the filters as they are now. Throws as
  /// `check_walked` does. It does not work with the cache.
  void resume_after(const Chunk& chunk, std::uint32_t at);

 private:
  // The ids that it walks.
  [[nodiscard]] std::size_t id_count() const noexcept {
    return driver_ != nullptr ? driver_->size() : candidates_.size();
  }
  [[nodiscard]] std::uint32_t id_at(std::size_t at) const noexcept {
    return driver_ != nullptr ? driver_->id_at(at) : candidates_[at];
  }
  /// Up to `limit` of them, which must exist; fewer if they do not lie in one piece.
  [[nodiscard]] IdSpan ids(std::size_t at, std::uint32_t limit) const noexcept {
    return driver_ != nullptr ? driver_->stretch(at, limit) : IdSpan{&candidates_[at], 0, limit};
  }

  void list_candidates();
  [[nodiscard]] std::uint64_t walked_shapes() const noexcept;
  [[nodiscard]] Stamp full_stamp() const noexcept;

  Chunk find_next();
  bool probe_one();
  [[nodiscard]] std::uint32_t run_length() const noexcept;
  [[nodiscard]] std::uint32_t extend(std::uint32_t from, std::uint32_t to) const noexcept;
  Chunk probe_block();
  void filter(std::span<const std::uint32_t> block, std::uint32_t* keep) const noexcept;
  /// These two are about what the mask, if there is one, does not settle.
  [[nodiscard]] bool has_filters() const noexcept;
  [[nodiscard]] bool passes_filters(std::uint32_t id) const noexcept;

  const World* world_;
  std::span<const Term> terms_;
  Plan plan_;
  Stamp stamp_;

  Plan::Cover cover_;
  const SparseIntSet* driver_ = nullptr;   // null if the ids are in candidates_
  const EntityTable* entities_ = nullptr;  // set if the matches depend on which entities exist
  std::vector<std::uint32_t> candidates_;
  bool listed_ = false;
  Few<const SparseIntSet*> walked_;
  std::uint64_t walked_shapes_ = 0;
  RowMask excluded_;

  std::shared_ptr<const Matches> kept_;
  std::size_t at_ = 0;  // in the ids, or in the chunks of kept_
  std::uint32_t short_runs_ = 0;
  bool stepwise_ = false;

  std::array<std::uint32_t, std::size_t{5} * block_size> small_buffer_;
  FlatArray<std::uint32_t> large_buffer_;  // for more than four lanes
  std::uint32_t* buffer_ = small_buffer_.data();
};

}  // namespace tarn::detail
