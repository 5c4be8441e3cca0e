#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/function_ref.hpp>
#include <tarn/query/few.hpp>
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

    [[nodiscard]] bool is_plain() const noexcept {
      return hidden == nullptr && inherits == nullptr;
    }
  };

  /// A component that a match must have, or whose row the body gets, or both.
  struct Probe {
    static constexpr std::uint32_t no_lane = 0xFFFF'FFFF;

    Source source;
    std::uint32_t lane;
    bool required;
  };

  /// Sets that between them hold every match.
  struct Cover {
    Few<const SparseIntSet*> sets;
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
  [[nodiscard]] Cover cover() const { return cover(0); }

  /// The row that the entity reads, or `no_row`.
  [[nodiscard]] std::uint32_t row_of(const Source& source, std::uint32_t id) const noexcept;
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
    return now;
  }

 private:
  struct Condition {
    std::size_t term;
    bool wanted;
  };

  Source resolve(const Term& term);
  void skip_unless_named(const TypeKey& tag);
  void require(std::size_t term);
  void exclude(std::size_t term);
  template <class Has>
  [[nodiscard]] bool holds(std::size_t term, const Has& has) const;
  [[nodiscard]] Cover cover(std::size_t term) const;

  const World* world_;
  std::span<const Term> terms_;
  const SparseIntSet* instances_ = nullptr;
  std::uint32_t lanes_ = 0;
  Few<Source> sources_;  // by term
  Few<Probe> probes_;
  Few<const SparseIntSet*> excluded_;
  Few<Condition> conditions_;
  Few<const SparseIntSet*> consulted_;
};

}  // namespace tarn::detail
