// Finds the matches of a query, a chunk at a time.
//
// It walks a set that covers the query, the driver, which is mostly the smallest. Where that has
// blocks, a `BlockWalk` answers for them. Elsewhere it first tries for a run, by comparing the
// packed ids of the other storages with the driver's, which is far cheaper than look-ups. After a
// few short runs in a row it takes the data for shuffled, and resolves a batch by look-ups before
// it tries again. Whichever way, the order is the driver's.
//
// It knows no component type, so it is compiled once; only the loop over a chunk is a template.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tarn/core/flat_array.hpp>
#include <tarn/query/block_walk.hpp>
#include <tarn/query/few.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/plan.hpp>
#include <tarn/query/row_mask.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/query/terms.hpp>

namespace tarn::detail {

/// How much of a join is likely to be wanted.
enum class Demand : std::uint8_t {
  all,
  /// It does no work for later matches before they are asked for.
  first,
  /// The same for a loop that defers nothing, so that its body may change links at once.
  first_of_snapshot,
  /// One match, whichever.
  any,
};

[[nodiscard]] constexpr Demand demand_for(bool may_stop, bool defers) noexcept {
  if (!may_stop) return Demand::all;
  return defers ? Demand::first : Demand::first_of_snapshot;
}

class Join {
 public:
  /// `selection` need only outlive the constructor and the calls that take it again.
  Join(const Selection& selection, std::span<const Term> terms, Demand demand = Demand::all);
  Join(const Join&) = delete;
  Join& operator=(const Join&) = delete;
  ~Join();

  /// Takes the matches from the query's cache, or puts them there if they look worth it. The
  /// query must then outlive the join.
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

  void choose_driver();
  void list_candidates();
  [[nodiscard]] std::uint64_t walked_shapes() const noexcept;
  [[nodiscard]] Stamp full_stamp() const noexcept;

  void seek_heirs();
  Chunk find_first();
  void prepare();
  Chunk find_next() {
    if (walk_ && at_ >= loose_end_ && walk_->is_good()) {
      if (const Chunk chunk = walk_->next(at_, loose_end_, buffer_)) return chunk;
    }
    return search();
  }
  Chunk search_ahead();
  Chunk search();
  Chunk search_loose(std::size_t end);
  bool probe(std::uint32_t id);
  [[nodiscard]] std::uint32_t run_length(std::size_t end) const noexcept;
  [[nodiscard]] std::uint32_t extend(std::uint32_t from, std::uint32_t to) const noexcept;
  [[nodiscard]] bool compares_all() const noexcept;
  Chunk probe_batch(std::size_t end);
  [[nodiscard]] bool may_mask(const Plan::Probe& probe) const noexcept;
  [[nodiscard]] bool is_masked(const Plan::Probe& probe) const noexcept {
    return mask_ && may_mask(probe);
  }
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
  bool seeks_heirs_ = false;
  const SparseIntSet* first_driver_ = nullptr;  // before that
  std::uint32_t lead_ = Entity::null_index;     // comes before its turn in the driver
  bool owes_lead_ = false;
  Few<const SparseIntSet*> walked_;
  std::uint64_t walked_shapes_ = 0;

  Demand demand_;
  const LinkTable* links_ = nullptr;  // set if the sources of target_ are listed on demand
  Entity target_;
  std::shared_ptr<const Ordering> order_;  // set if its members are listed on demand

  std::size_t prepare_at_ = 0;  // the place from which it pays to make the next two
  RowMask mask_;
  bool masks_filters_ = false;
  std::optional<BlockWalk> walk_;
  Few<const SparseIntSet*> unmasked_;  // the excluded sets that the mask does not stand for
  std::size_t loose_end_ = 0;          // walk_ has no answer for the rows before it

  const QueryCache* cache_ = nullptr;  // to be told when the join ends
  std::shared_ptr<const Matches> kept_;
  std::size_t at_ = 0;  // in the ids, or in the chunks of kept_
  std::uint32_t short_runs_ = 0;
  bool stepwise_ = false;

  std::array<std::uint32_t, std::size_t{5} * batch_size> small_buffer_;
  FlatArray<std::uint32_t> large_buffer_;  // for more than four lanes
  std::uint32_t* buffer_ = small_buffer_.data();
};

}  // namespace tarn::detail
