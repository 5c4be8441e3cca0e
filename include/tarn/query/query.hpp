#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/core/platform.h>
#include <tarn/query/chunk_loop.hpp>
#include <tarn/query/join.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/parallel.hpp>
#include <tarn/query/pool_matches.hpp>
#include <tarn/query/query_iterator.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/query/sort_keys.hpp>
#include <tarn/query/terms.hpp>
#include <tarn/query/value_filters.hpp>
#include <tarn/state/world.hpp>

namespace tarn {
namespace detail {

/// The way in for the features that are built on queries.
struct QueryAccess {
  static Selection& selection(auto& query) noexcept { return query.selection_; }
};

}  // namespace detail

/// The entities that meet some terms. It always gives current results, and is good for as long as
/// its ledger. Keep it between frames: it then remembers its join until a storage changes shape.
///
/// `Owner` is `Ledger` or `const Ledger`; write `Query` or `ConstQuery`.
template <class Owner, class... Terms>
class TARN_DETAIL_HANDLE BasicQuery {
  static constexpr bool defers = !std::is_const_v<Owner>;

  using World = std::conditional_t<defers, detail::World, const detail::World>;
  using Lanes = detail::LanesOf<Terms...>;
  using Loop = detail::Loop<Lanes, defers>;

  static constexpr bool valid = detail::check_lanes<defers>(Lanes{});

 public:
  explicit BasicQuery(World& world) noexcept : world_(&world), selection_(world, defers) {
    static_cast<void>(std::bool_constant<valid>{});  // wrong terms fail although it never runs
  }

  /// Calls `body` with the arguments of each match, after its `Entity` if the body takes one,
  /// until it returns `Flow::stop`.
  /// Structural changes wait until the outermost loop ends; in a const Ledger's query they do not,
  /// and one to a storage that the query walks makes it throw.
  template <class Body>
  void each([[maybe_unused]] Body&& body) const {
    if constexpr (valid) {
      if constexpr (detail::check_body<Loop, Body>()) {
        Guard guard(*world_);
        detail::Join join(selection_, detail::flat_terms<Terms...>,
                          demand_of<typename Loop::template Result<Body>>);
        join.use_cache(selection_);
        const Loop loop(*world_, join.driver());
        while (const detail::Chunk chunk = join.next()) {
          if (loop.run(chunk, 0, chunk.size, body) == Flow::stop) break;
          if constexpr (!defers) join.check_walked();
        }
        guard.close();
      }
    }
  }

  /// `each`, for matches that lie side by side: it passes a `std::span` of each term, which is
  /// empty for an absent `Optional`, after one of the entities if the body takes that. A pooled
  /// term or a tag is the same for a whole chunk, and is passed as `each` passes it.
  template <class Body>
  void each_chunk([[maybe_unused]] Body&& body) const {
    if constexpr (valid) {
      if constexpr (detail::ChunkLoop<Lanes>::template check<Body>()) {
        Guard guard(*world_);
        detail::Join join(selection_, detail::flat_terms<Terms...>);
        join.use_cache(selection_);
        const detail::ChunkLoop<Lanes> loop(*world_);
        const auto check = [&join] { defers ? void() : join.check_walked(); };
        while (const detail::Chunk chunk = join.next()) {
          if (loop.run(chunk, body, check) == Flow::stop) break;
        }
        guard.close();
      }
    }
  }

  /// `each`, on the threads of the ledger's executor. Writes to the ledger throw meanwhile: the
  /// body may take a `Commands&` last, and those are applied afterwards, in the order of `each`. A
  /// body that throws ends only its own call, and the first exception in that order is rethrown.
  template <class Body>
  void par_each([[maybe_unused]] const Body& body) const {
    constexpr bool races = detail::reads_what_it_writes(Lanes{});
    static_assert(!races,
                  "tarn: threads would read a parent's value while another writes it; use each");
    if constexpr (valid && !races) {
      using Parallel = detail::ParallelBody<Loop, Body, Commands>;
      if constexpr (Parallel::check()) {
        detail::Join join(selection_, detail::flat_terms<Terms...>);
        join.use_cache(selection_);
        const auto matches = join.matches();
        const Loop loop(*world_, join.driver());
        detail::visit_in_parallel(*world_, *matches, Parallel::records, Parallel{loop, body});
      }
    }
  }

  /// Calls `body(value, members)` for each pool of `T` that has a match, in the order of their ids.
  /// It is fastest with `RowOrder::by_pool`.
  template <class T, class Body>
  void each_pool([[maybe_unused]] Body&& body) const {
    using Value = std::remove_const_t<T>;
    if constexpr (check_pool_body<Value, Body>()) {
      auto* column = detail::find_column<Value>(*world_);
      if (column == nullptr) return;
      Guard guard(*world_);
      const auto& store = detail::PoolAccess::store(column->storage);
      detail::Join join(selection_, detail::flat_terms<Terms..., const Value>);
      const auto matches = join.by_pool(selection_, store.table);
      const Loop loop(*world_, join.driver());
      [[maybe_unused]] const std::uint64_t moves = store.table.moves();
      for (const detail::Matches::Group& group : matches->groups) {
        const PoolId pool = store.table.id_of(group.pool);
        const Flow flow =
            detail::step(body, store[group.pool], PoolMatches(loop, *matches, group, pool));
        if (flow == Flow::stop) break;
        if constexpr (!defers) {
          join.check_walked();
          if (store.table.moves() != moves) detail::raise_changed_under_loop();
        }
      }
      guard.close();
    }
  }

  /// This query, for the members of one pool. Running it throws once that pool has gone.
  template <class T>
  [[nodiscard]] BasicQuery in_pool(PoolId id) const {
    using Value = std::remove_const_t<T>;
    static_cast<void>(check_pooled<Value>());
    return narrowed({.kind = Kind::pool, .key = &detail::type_key<Value>, .pool = id});
  }

  /// This query, for the entities that have a link of relation `R` to `target`, in link order.
  template <class R>
  [[nodiscard]] BasicQuery related_to(Entity target) const {
    return narrowed({.kind = Kind::sources, .key = &detail::relation_key<R>, .target = target});
  }

  // These three give their matches in the order of their entity indices.

  /// This query, for the entities whose `T` has this key. It costs their number.
  template <class T>
  [[nodiscard]] BasicQuery with_key([[maybe_unused]] key_of_t<T> key) const {
    using Value = std::remove_const_t<T>;
    static_assert(Indexed<Value>, "tarn: with_key takes a type that declares a key; see where");
    if constexpr (Indexed<Value>) {
      return filtered<Value, detail::KeyFilter<Value, key_of_t<T>>>(std::move(key));
    }
    return *this;
  }
  /// The same for a `RangeKey` from `least` to `most`, both included.
  template <class T>
  [[nodiscard]] BasicQuery key_between([[maybe_unused]] key_of_t<T> least,
                                       [[maybe_unused]] key_of_t<T> most) const {
    using Value = std::remove_const_t<T>;
    constexpr bool is_ordered = detail::KeysOf<T>::kind == detail::KeyKind::range;
    static_assert(is_ordered, "tarn: key_between takes a type that declares a RangeKey");
    if constexpr (is_ordered) {
      using Filter = detail::KeyFilter<Value, key_of_t<T>, key_of_t<T>>;
      return filtered<Value, Filter>(std::move(least), std::move(most));
    }
    return *this;
  }
  /// This query, for the entities whose `T` passes `test` when it runs. A pooled value is tested
  /// once for each pool. Unless `T` is read-only, it must be among the terms.
  template <class T, std::predicate<const T&> Test>
  [[nodiscard]] BasicQuery where(Test test) const {
    using Value = std::remove_const_t<T>;
    static_assert(
        !detail::Writable<Value> || detail::lane_with<Value>(Lanes{}) != detail::not_a_lane,
        "tarn: where<T> reads T; add it to the query as `T` or `const T`");
    return filtered<Value, detail::TestFilter<Value, Test>>(std::move(test));
  }

  /// This query, for the entities whose indices are in `set` when it runs.
  [[nodiscard]] BasicQuery among(const std::shared_ptr<const SparseIntSet>& set) const {
    return narrowed({.kind = Kind::set, .set = set});
  }
  /// This query, for the entities that are in `set` when it runs, such as a tracker's `changed()`.
  [[nodiscard]] BasicQuery among(const EntitySetView& set) const {
    return narrowed({.kind = Kind::handles, .handles = set});
  }

  /// This query, in ascending order of the key `by(const Ts&...)`, which may be a member pointer,
  /// or of the comparison `by(const T&, const T&)`. Ties go by entity index. Each run sorts by the
  /// values as they are then, starting from the last run's order. `Ts` must be among the terms.
  template <class... Ts, class By = detail::WholeValue>
  [[nodiscard]] BasicQuery order_by([[maybe_unused]] By by = {}) const {
    BasicQuery query = *this;
    if constexpr (valid) {
      if constexpr (detail::check_order<Lanes, By, std::remove_const_t<Ts>...>()) {
        using Rule = detail::TypedSortRule<By, std::remove_const_t<Ts>...>;
        auto rule = std::make_shared<Rule>(detail::flat_terms<Terms...>, Lanes{}, std::move(by));
        query.selection_ = detail::ordered(selection_, std::move(rule), &Rule::kind);
      }
    }
    return query;
  }

  /// This query, level by level of the trees of `R`, which must be exclusive and acyclic: so each
  /// entity comes after its ancestors. A kept query sorts again only if a row or a link has
  /// changed.
  template <class R = ChildOf>
  [[nodiscard]] BasicQuery parents_first() const {
    BasicQuery query = *this;
    query.selection_ =
        detail::parents_first(selection_, detail::flat_terms<Terms...>, detail::relation_key<R>);
    return query;
  }

  [[nodiscard]] std::size_t count() const {
    detail::Join join(selection_.unordered(), detail::flat_terms<Terms...>);
    join.use_cache(selection_.unordered());
    return join.count();
  }
  [[nodiscard]] bool empty() const {
    return !detail::Join(selection_.unordered(), detail::flat_terms<Terms...>, detail::Demand::any)
                .next();
  }
  [[nodiscard]] std::vector<Entity> entities() const {
    return detail::Join(selection_, detail::flat_terms<Terms...>).entities();
  }

  /// A range of `(entity, arguments...)`. It queues nothing: if a storage that it walks changes
  /// shape, its next step throws.
  [[nodiscard]] auto begin() const {
    return detail::QueryIterator<Lanes>(selection_, detail::flat_terms<Terms...>);
  }
  [[nodiscard]] auto end() const noexcept { return detail::QueryIterator<Lanes>(); }

 private:
  friend detail::QueryAccess;

  using Kind = detail::Subset::Kind;

  struct Deferring : detail::Deferral {
    explicit Deferring(detail::World& world) noexcept : Deferral(world.queue) {}
  };
  struct Reading {
    explicit Reading(const detail::World& /*world*/) noexcept {}
    void close() noexcept {}
  };
  using Guard = std::conditional_t<defers, Deferring, Reading>;

  /// A body that returns something may stop.
  template <class Result>
  static constexpr detail::Demand demand_of = detail::demand_for(!std::is_void_v<Result>, defers);

  template <class T>
  static consteval bool check_pooled() {
    static_assert(Pooled<T>, "tarn: each_pool and in_pool take a pooled component");
    return Pooled<T>;
  }

  template <class T, class Body>
  static consteval bool check_pool_body() {
    if constexpr (valid && check_pooled<T>()) {
      constexpr bool fits = std::invocable<Body&, const T&, PoolMatches<Loop>>;
      static_assert(fits, "tarn: the body of each_pool<T> takes (const T& value, auto members)");
      if constexpr (fits) {
        return detail::check_flow<std::invoke_result_t<Body&, const T&, PoolMatches<Loop>>>();
      }
    }
    return false;
  }

  [[nodiscard]] BasicQuery narrowed(detail::Subset subset) const {
    BasicQuery query = *this;
    query.selection_.narrow(std::move(subset));
    return query;
  }

  template <class T, class Filter, class... Args>
  [[nodiscard]] BasicQuery filtered(Args&&... args) const {
    return narrowed({.kind = Kind::values,
                     .key = &detail::type_key<T>,
                     .filter = std::make_shared<Filter>(std::forward<Args>(args)...)});
  }

  World* world_;
  detail::Selection selection_;
};

template <class... Terms>
using Query = BasicQuery<Ledger, Terms...>;

template <class... Terms>
using ConstQuery = BasicQuery<const Ledger, Terms...>;

}  // namespace tarn
