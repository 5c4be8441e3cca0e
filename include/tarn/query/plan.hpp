#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/query/few.hpp>
#include <tarn/query/inherited_values.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/query_cache.hpp>
#include <tarn/query/terms.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// A query's terms, looked up in a ledger and sorted by how they are tested. It is made anew for
/// each use, which costs a few nanoseconds a term and means that a query holds nothing stale.
class Plan {
 public:
  /// Where the rows of one term are.
  struct Source {
    const SparseIntSet* rows;                   ///< an empty set if the type is not registered
    const SparseIntSet* hidden = nullptr;       ///< null if none is
    const ComponentColumn* inherits = nullptr;  ///< null if no entity reads it through a base
    const Column* column = nullptr;             ///< null if the type is not registered
    const LinkTable* via = nullptr;             ///< set if the row is that of a link's target
    bool climbs = false;                        ///< on from there, until some entity has a row

    [[nodiscard]] bool is_plain() const noexcept {
      return hidden == nullptr && inherits == nullptr && via == nullptr;
    }
  };

  /// A component that a match must have, or whose row the body gets, or both.
  struct Probe {
    static constexpr std::uint32_t no_lane = 0xFFFF'FFFF;

    Source source;
    std::uint32_t lane;
    bool required;

    /// Whether it only asks that a match be in its set: no row of that matters.
    [[nodiscard]] bool is_filter() const noexcept {
      const bool is_tag = source.column != nullptr && source.column->as_component() != nullptr &&
                          source.column->as_component()->is_tag;
      return required && source.is_plain() && (lane == no_lane || is_tag);
    }
  };

  /// Sets that between them hold every match.
  struct Cover {
    /// A single set is walked where it is, and may have blocks. Anything else must be listed.
    [[nodiscard]] bool is_one_set() const noexcept {
      return !everything && sets.size() == 1 && heirs.empty();
    }
    [[nodiscard]] std::size_t cost() const noexcept { return is_one_set() ? size : 4 * size; }

    Few<const SparseIntSet*> sets;
    std::vector<std::uint32_t> heirs;  ///< besides the sets
    std::size_t size = 0;
    bool everything = false;
  };

  Plan(const World& world, std::span<const Term> terms);

  [[nodiscard]] std::uint32_t lanes() const noexcept { return lanes_; }
  [[nodiscard]] std::span<const Probe> probes() const noexcept {
    return {probes_.data(), probes_.size()};
  }
  /// By term.
  [[nodiscard]] std::span<const Source> sources() const noexcept {
    return {sources_.data(), sources_.size()};
  }
  /// The smallest that the terms allow.
  [[nodiscard]] Cover cover() const { return cover(0, std::nullopt); }
  /// That counts every instance as one that may inherit, so if some term does there may be a
  /// better.
  [[nodiscard]] bool inherits() const noexcept { return inherited_.has_value(); }
  /// One that names the entities that do inherit, if it costs less than `rival`.
  [[nodiscard]] std::optional<Cover> cover_by_heirs(const Cover& rival) const;

  /// The row that the entity reads, or `no_row`.
  [[nodiscard]] std::uint32_t row_of(const Source& source, std::uint32_t id) const noexcept;
  /// The same for at most `batch_size` entities, so that their cache misses overlap.
  void rows_of(const Source& source, std::span<const std::uint32_t> ids,
               std::uint32_t* rows) const noexcept;
  /// Besides the probes, a match is in none of these sets and meets every condition.
  [[nodiscard]] std::span<const SparseIntSet* const> excluded() const noexcept {
    return {excluded_.data(), excluded_.size()};
  }
  [[nodiscard]] bool has_conditions() const noexcept { return !conditions_.empty(); }
  [[nodiscard]] bool meets_conditions(std::uint32_t id) const noexcept;
  /// The same for any entity that is in the sources that it `has`.
  [[nodiscard]] bool meets_conditions(FunctionRef<bool(const Source&)> has) const;

  /// Changes whenever the matches may have.
  [[nodiscard]] Stamp stamp() const noexcept {
    Stamp now{.epoch = world_->types.epoch()};
    for (const SparseIntSet* set : consulted_) now.shapes += set->shape();
    for (const LinkTable* links : followed_) now.shapes += links->version();
    return now;
  }

 private:
  struct Condition {
    std::size_t term;
    bool wanted;
  };

  struct Climbs;

  Source resolve(const Term& term);
  Source resolve_far(const Term& term);
  [[nodiscard]] std::uint32_t row_read_by(const Source& source, std::uint32_t id) const noexcept;
  [[nodiscard]] std::uint32_t row_above(const Source& source, std::uint32_t id) const noexcept;
  void skip_unless_named(const TypeKey& tag);
  void require(std::size_t term);
  void exclude(std::size_t term);
  template <class Has>
  [[nodiscard]] bool holds(std::size_t term, const Has& has) const;
  /// With a `rival`, it looks for the heirs of an inherited term, unless that costs nearly as much.
  [[nodiscard]] Cover cover(std::size_t term, std::optional<std::size_t> rival) const;

  const World* world_;
  std::span<const Term> terms_;
  const SparseIntSet* instances_ = nullptr;
  std::optional<InheritedValues> inherited_;
  std::uint32_t lanes_ = 0;
  Few<Source> sources_;  // by term
  Few<Probe> probes_;
  Few<const SparseIntSet*> excluded_;
  Few<Condition> conditions_;
  Few<const SparseIntSet*> consulted_;
  Few<const LinkTable*> followed_;
  mutable std::shared_ptr<Climbs> climbs_;
};

}  // namespace tarn::detail
