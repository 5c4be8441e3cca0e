// Queries whose terms are chosen at run time. They run on the same join as typed ones.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/fwd.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/query/terms.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::by_id {

class Term {
 public:
  /// A filter: the entity has the component, or a link of the relation.
  Term(ComponentId id);

  // These pass a value to the body, so they cannot go inside a group.
  [[nodiscard]] static Term read(ComponentId id);
  [[nodiscard]] static Term write(ComponentId id);
  [[nodiscard]] static Term optional_read(ComponentId id);
  [[nodiscard]] static Term optional_write(ComponentId id);

  // Groups of filters, which nest.
  [[nodiscard]] static Term with(const std::vector<Term>& filters);
  [[nodiscard]] static Term without(const std::vector<Term>& filters);
  [[nodiscard]] static Term any_of(const std::vector<Term>& filters);

 private:
  friend class Query;

  explicit Term(detail::Term node) : nodes_{node} {}
  [[nodiscard]] static Term group(detail::Term::Kind kind, const std::vector<Term>& members,
                                  bool takes_values);

  std::vector<detail::Term> nodes_;
};

/// As `tarn::Query`, or for a const ledger as `ConstQuery`, which takes no `write` terms.
class Query {
 public:
  /// Takes the address of a value for each term that passes one: null for an optional that is
  /// absent. Only those of `write` terms may be written to.
  using Body = LoopBody<Entity, std::span<void* const>>;
  /// Takes a pool, its value and the number of its matches.
  using PoolBody = LoopBody<PoolId, const void*, std::size_t>;
  /// Whether the first value goes before the second.
  using Less = std::function<bool(const void*, const void*)>;

  Query(Ledger& ledger, const std::vector<Term>& terms);
  Query(const Ledger& ledger, const std::vector<Term>& terms);

  void each(Body body) const;
  /// Calls `on_pool` for each pool of `id` that has a match, then `body` for each of those. Either
  /// ends the whole loop by returning `Flow::stop`.
  void each_pool(ComponentId id, PoolBody on_pool, Body body) const;
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::vector<Entity> entities() const;

  [[nodiscard]] Query in_pool(ComponentId id, PoolId pool) const;
  [[nodiscard]] Query related_to(ComponentId relation, Entity target) const;
  [[nodiscard]] Query among(const EntitySetView& set) const;
  /// By the values of `id`, which must be a `read` or `write` term.
  [[nodiscard]] Query order_by(ComponentId id, Less less) const;

 private:
  class Run;

  [[nodiscard]] Query narrowed(detail::Subset subset) const;
  Query(const detail::World& world, detail::World* writable, const std::vector<Term>& terms);

  detail::World* writable_;  // null for a const ledger
  detail::Selection selection_;
  std::vector<detail::Term> terms_;
  std::vector<const detail::ComponentColumn*> lanes_;
};

}  // namespace tarn::by_id
