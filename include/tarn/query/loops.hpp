// The loops over a chunk: the only part of a join that knows the types.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tarn/core/by_value.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/core/platform.h>
#include <tarn/query/matches.hpp>
#include <tarn/query/readers.hpp>
#include <tarn/query/terms.hpp>

namespace tarn::detail {

[[noreturn]] void raise_changed_under_loop();

inline constexpr std::array<std::uint8_t, 8> first_picks{0, 1, 2, 3, 4, 5, 6, 7};

/// A body of the library's own that seldom needs a generation, and so looks it up itself: of its
/// `Entity` only the index counts. g++ makes a handle for each row if the body can throw.
template <class Fn>
struct ByIndex : Fn {
  explicit ByIndex(Fn fn) : Fn(std::move(fn)) {}
  using tarn_by_index = void;
};

/// Tells whether the chunks of a join are still good. It reads the same words each time, without
/// a branch, so that the compiler can take the check out of a loop whose body cannot change them.
template <class... Values>
class ShapeWatch {
 public:
  ShapeWatch() = default;
  /// Without a `driver`, chunks list entities that must not die.
  ShapeWatch(const World& world, const SparseIntSet* driver) noexcept
      : ids_(driver != nullptr ? driver : &no_entities()),
        lanes_{&rows_of(LaneSource<Values>::column(world))...},
        entities_(&world.entities),
        death_weight_(driver != nullptr ? 0 : 1),
        shapes_(shapes()) {}

  [[TARN_ALWAYS_INLINE]] void check() const {
    if (shapes() != shapes_) [[unlikely]]
      raise_changed_under_loop();
  }

 private:
  static const SparseIntSet& rows_of(const Column* column) noexcept {
    return column != nullptr ? column->indices() : no_entities();
  }
  [[nodiscard, TARN_ALWAYS_INLINE]] std::uint64_t shapes() const noexcept {
    const std::uint64_t ids = ids_->shape() + (death_weight_ * entities_->deaths());
    return std::apply([ids](auto*... lanes) { return (ids + ... + lanes->shape()); }, lanes_);
  }

  const SparseIntSet* ids_ = nullptr;
  std::array<const SparseIntSet*, sizeof...(Values)> lanes_{};
  const EntityTable* entities_ = nullptr;
  std::uint64_t death_weight_ = 0;
  std::uint64_t shapes_ = 0;
};

/// In place of a `ShapeWatch`, where changes are deferred.
struct NoWatch {
  NoWatch() = default;
  NoWatch(const World& /*world*/, const SparseIntSet* /*driver*/) noexcept {}
  void check() const noexcept {}
};

template <class Lanes, bool deferred, class Indices = void>
class Loop;

template <class... Lanes, bool deferred>
class Loop<TypeList<Lanes...>, deferred, void>
    : public Loop<TypeList<Lanes...>, deferred, std::index_sequence_for<Lanes...>> {
  using Loop<TypeList<Lanes...>, deferred, std::index_sequence_for<Lanes...>>::Loop;
};

/// Calls a body for the entities of a chunk. Unless changes are `deferred`, it checks before each
/// call that the chunk is still good.
template <class... Lanes, bool deferred, std::size_t... I>
class Loop<TypeList<Lanes...>, deferred, std::index_sequence<I...>> {
  template <class T>
  using Reader = std::conditional_t<deferred, FixedReader<T>, LiveReader<T>>;

  using Watch = std::conditional_t<deferred, NoWatch, ShapeWatch<typename Lanes::Value...>>;

  /// Const unless the body gets a writable reference.
  template <class Lane>
  using Written = std::conditional_t<Lane::writes && Lane::is_own && !Lane::optional,
                                     typename Lane::Value, const typename Lane::Value>;

  struct Readers : LaneReader<I, Lanes, Reader>... {};

  /// A handle is made in the loop, so that the compiler can leave it to the branch that uses it.
  struct Handles {
    const EntityTable* entities;
    IdSpan ids;
  };

  /// One lane of a run.
  template <std::size_t index, class Lane>
  struct Array {
    decltype(std::declval<const LaneReader<index, Lane, Reader>&>().from(0, 0, false)) at;
  };
  struct Arrays : Array<I, Lanes>... {};

 public:
  using Row = std::tuple<Entity, typename Lanes::Argument...>;

  /// Whether `Body` takes the query's arguments and then `Extra`, with or without the entity
  /// first.
  template <class Body, class... Extra>
  static constexpr bool takes_values = std::invocable<Body&, typename Lanes::Argument..., Extra...>;
  template <class Body, class... Extra>
  static consteval bool fits() {
    if constexpr (takes_values<Body, Extra...>) {
      return true;
    } else {
      return std::invocable<Body&, Entity, typename Lanes::Argument..., Extra...>;
    }
  }

  /// For a body that fits: what it returns, and whether it takes a writable term by value.
  template <class Body, class... Extra>
  using Result = typename std::conditional_t<
      takes_values<Body, Extra...>,
      std::invoke_result<Body&, typename Lanes::Argument..., Extra...>,
      std::invoke_result<Body&, Entity, typename Lanes::Argument..., Extra...>>::type;
  template <class Body, class... Extra>
  static consteval bool loses_writes() {
    if constexpr (takes_values<Body, Extra...>) {
      return (takes_copy<Body, I, Written<Lanes>, typename Lanes::Argument..., Extra...>() || ...);
    } else {
      return (takes_copy<Body, I + 1, Written<Lanes>, Entity, typename Lanes::Argument...,
                         Extra...>() ||
              ...);
    }
  }

  Loop() = default;
  /// `driver` is that of the join whose chunks it will `run`.
  explicit Loop(const World& world, const SparseIntSet* driver = nullptr) noexcept
      : entities_(&world.entities),
        readers_{{Reader<typename Lanes::Value>(LaneSource<typename Lanes::Value>::of(world))}...},
        watch_(world, driver) {}

  /// Visits the entities from `first` to before `end`, or until the body stops it. `extra` goes
  /// after each one's arguments.
  template <class Body, class... Extra>
  [[TARN_ALWAYS_INLINE]] Flow run(const Chunk& chunk, std::size_t first, std::size_t end,
                                  Body& body, Extra&... extra) const {
    return visit(chunk, first, end - first, body, extra...);
  }

  /// Starts to fetch the first values of a run, for loops whose runs may lie far apart.
  [[TARN_ALWAYS_INLINE]] void prefetch([[maybe_unused]] const Chunk& chunk) const noexcept {
    if (chunk.stride == 0) (lane<I, Lanes>(readers_).prefetch(chunk.rows[I], chunk.size), ...);
  }

  [[nodiscard]] Row row(const Chunk& chunk, std::uint32_t at) const {
    return Row(entities_->at(chunk.id(at)), lane<I, Lanes>(readers_)(chunk.row(I, at))...);
  }

 private:
  template <std::size_t index, class Lane>
  [[TARN_ALWAYS_INLINE]] static const auto& lane(const Readers& readers) noexcept {
    return static_cast<const LaneReader<index, Lane, Reader>&>(readers);
  }

  template <class Body, class... Extra>
  [[TARN_ALWAYS_INLINE]] Flow visit(const Chunk& chunk, std::size_t first, std::size_t count,
                                    Body& body, Extra&... extra) const {
    [[maybe_unused]] const Readers readers = readers_;
    const Watch watch = watch_;
    Handles handles{entities_, {chunk.ids + first, chunk.id_bias}};
    if (chunk.stride != 0) {
      [[maybe_unused]] const std::uint32_t* rows = chunk.rows + first;
      [[maybe_unused]] const std::size_t stride = chunk.stride;
      (lane<I, Lanes>(readers).prefetch_if_far(rows + (I * stride), count), ...);
      for (std::size_t at = 0; at < count; ++at) {
        watch.check();
        const Flow flow =
            call(body, handles, at, lane<I, Lanes>(readers)(rows[(I * stride) + at])..., extra...);
        if (flow == Flow::stop) return flow;
      }
      return Flow::next;
    }

    const std::uint8_t* picks = chunk.picks != nullptr ? chunk.picks + first : nullptr;
    if (picks == nullptr) {
      // At -O2 g++ vectorises only a loop that leaves no rest, so the last few count as picks.
      const std::size_t whole = count - (count % first_picks.size());
      [[maybe_unused]] const Arrays lanes = arrays(readers, chunk, first, false);
      for (std::size_t at = 0; at < whole; ++at) {
        watch.check();
        const Flow flow =
            call(body, handles, at, static_cast<const Array<I, Lanes>&>(lanes).at(at)..., extra...);
        if (flow == Flow::stop) return flow;
      }
      handles.ids.words += whole;
      picks = first_picks.data();
      first += whole;
      count -= whole;
    } else {
      first = 0;
      handles.ids.words = chunk.ids;
    }
    [[maybe_unused]] const Arrays lanes = arrays(readers, chunk, first, true);
    for (std::size_t at = 0; at < count; ++at) {
      watch.check();
      const Flow flow = call(body, handles, picks[at],
                             static_cast<const Array<I, Lanes>&>(lanes).at(picks[at])..., extra...);
      if (flow == Flow::stop) return flow;
    }
    return Flow::next;
  }

  /// The lanes of a run, from `offset` on.
  [[TARN_ALWAYS_INLINE]] static Arrays arrays([[maybe_unused]] const Readers& readers,
                                              [[maybe_unused]] const Chunk& chunk,
                                              [[maybe_unused]] std::size_t offset,
                                              [[maybe_unused]] bool for_picks) noexcept {
    return Arrays{
        Array<I, Lanes>{lane<I, Lanes>(readers).from(chunk.rows[I], offset, for_picks)}...};
  }

  template <class Body, class... Extra>
  [[TARN_ALWAYS_INLINE]] static Flow call(Body& body, const Handles& handles, std::size_t at,
                                          typename Lanes::Argument... arguments, Extra&... extra) {
    if constexpr (takes_values<Body, Extra&...>) {
      return detail::step(body, arguments..., extra...);
    } else if constexpr (requires { typename Body::tarn_by_index; }) {
      return detail::step(body, Entity(handles.ids[at]), arguments..., extra...);
    } else {
      return detail::step(body, handles.entities->at(handles.ids[at]), arguments..., extra...);
    }
  }

  const EntityTable* entities_ = nullptr;
  Readers readers_;
  Watch watch_;
};

/// True, or the one compile error that a body which would write to a copy gives.
template <class Loop, class Body, class... Extra>
consteval bool check_writes() {
  constexpr bool lost = Loop::template loses_writes<Body, Extra...>();
  static_assert(!lost,
                "tarn: the body takes a writable term by value, so what it writes is lost; take "
                "`T&` or `auto&`, or make the term `const T`");
  return !lost;
}

/// True, or the one compile error that a body which does not fit its query gives.
template <class Loop, class Body, class... Extra>
consteval bool check_body() {
  constexpr bool fits = Loop::template fits<Body, Extra...>();
  static_assert(fits,
                "tarn: the body does not fit the query; it takes an Entity if it likes, then T& "
                "for each T, const T& for each const T, and a pointer for each Optional");
  if constexpr (fits) {
    if constexpr (check_writes<Loop, Body, Extra...>()) {
      return check_flow<typename Loop::template Result<Body, Extra...>>();
    }
  }
  return false;
}

/// Whether some lane reads from another entity a type that the query writes.
template <class... Lanes>
consteval bool reads_what_it_writes(TypeList<Lanes...> /*lanes*/) {
  [[maybe_unused]] const auto is_written = []<class T>(std::type_identity<T>) {
    return ((Lanes::is_own && Lanes::writes && std::same_as<typename Lanes::Value, T>) || ...);
  };
  return ((!Lanes::is_own && is_written(std::type_identity<typename Lanes::Value>{})) || ...);
}

/// True, or the one compile error that terms which ask for too much give.
template <bool mutable_ledger, class... Lanes>
consteval bool check_lanes(TypeList<Lanes...> /*lanes*/) {
  constexpr bool allowed = mutable_ledger || (!Lanes::writes && ...);
  static_assert(allowed, "tarn: a const Ledger's query takes const terms; write `const T`");
  constexpr bool possible = ((!Lanes::writes || Writable<typename Lanes::Value>) && ...);
  static_assert(!allowed || possible,
                "tarn: a pooled or read-only component cannot be a writable term; write `const T`, "
                "and change it with set, modify or set_shared");
  return allowed && possible && (!std::same_as<typename Lanes::Value, Misfit> && ...);
}

}  // namespace tarn::detail
