// The loop of `each_chunk`: it cuts the matches wherever an argument would not be one array.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/query/handles.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/readers.hpp>
#include <tarn/query/terms.hpp>

namespace tarn::detail {

/// One lane's part of a chunk: a span, or the one value that a pool or a tag gives them all.
template <std::size_t index, class Lane>
struct ChunkReader {
  using Value = typename Lane::Value;
  static constexpr bool is_uniform =
      Pooled<Value> || is_link_term<Value> ||
      (Tag<Value> && std::same_as<storage_for_t<Value>, Component<Value>>);
  using Span = std::span<std::conditional_t<Lane::writes, Value, const Value>>;
  using Argument = std::conditional_t<is_uniform, typename Lane::Argument, Span>;

  /// How many of `count` consecutive rows it can give at once.
  [[nodiscard]] std::uint32_t reach(std::uint32_t row, std::uint32_t count) const noexcept {
    if constexpr (Pooled<Value>) {
      if (row == no_row) return count;
      return static_cast<std::uint32_t>(column->pools()->pool_of().run_length(row, count));
    } else {
      constexpr bool spans = !is_link_term<Value> && (is_uniform || InOneArray<Value>);
      return row == no_row || spans ? count : 1;
    }
  }

  Argument operator()(std::uint32_t row, std::uint32_t count) const {
    if constexpr (is_uniform) {
      return LaneReader<index, Lane, LiveReader>{LiveReader<Value>(column)}(row);
    } else {
      return row != no_row ? Span(std::addressof(column->storage.value_at(row)), count) : Span();
    }
  }

  decltype(LaneSource<Value>::of(std::declval<const World&>())) column;
};

template <class Lanes, class Indices = void>
class ChunkLoop;

template <class... Lanes>
class ChunkLoop<TypeList<Lanes...>, void>
    : public ChunkLoop<TypeList<Lanes...>, std::index_sequence_for<Lanes...>> {
  using ChunkLoop<TypeList<Lanes...>, std::index_sequence_for<Lanes...>>::ChunkLoop;
};

template <class... Lanes, std::size_t... I>
class ChunkLoop<TypeList<Lanes...>, std::index_sequence<I...>> : ChunkReader<I, Lanes>... {
  using Entities = std::span<const Entity>;

  template <class Body>
  static constexpr bool takes_values =
      std::invocable<Body&, typename ChunkReader<I, Lanes>::Argument...>;

 public:
  /// True, or the one compile error that a body which does not fit its query gives.
  template <class Body>
  static consteval bool check() {
    if constexpr (takes_values<Body>) {
      return check_flow<std::invoke_result_t<Body&, typename ChunkReader<I, Lanes>::Argument...>>();
    } else if constexpr (std::invocable<Body&, Entities,
                                        typename ChunkReader<I, Lanes>::Argument...>) {
      return check_flow<
          std::invoke_result_t<Body&, Entities, typename ChunkReader<I, Lanes>::Argument...>>();
    } else {
      static_assert(
          takes_values<Body>,
          "tarn: the body of each_chunk takes a std::span<const Entity> if it likes, then "
          "a std::span for each term, but for a pooled one or a tag what each passes");
      return false;
    }
  }

  explicit ChunkLoop(const World& world) noexcept
      : ChunkReader<I, Lanes>{LaneSource<typename Lanes::Value>::of(world)}...,
        entities_(&world.entities) {}

  /// `after` runs after each call of the body.
  template <class Body>
  Flow run(const Chunk& chunk, Body& body, const auto& after) const {
    for (std::uint32_t at = 0, count = 0; at < chunk.size; at += count) {
      count = chunk.adjacent(at, sizeof...(I));
      if constexpr (!takes_values<Body>) count = std::min<std::uint32_t>(count, Handles::most);
      ((count = ChunkReader<I, Lanes>::reach(chunk.row(I, at), count)), ...);
      if (call(body, chunk, at, count) == Flow::stop) return Flow::stop;
      after();
    }
    return Flow::next;
  }

 private:
  template <class Body>
  Flow call(Body& body, const Chunk& chunk, std::uint32_t at, std::uint32_t count) const {
    if constexpr (takes_values<Body>) {
      return detail::step(body, ChunkReader<I, Lanes>::operator()(chunk.row(I, at), count)...);
    } else {
      Handles handles;
      return detail::step(body, Entities(handles.make(*entities_, chunk, at, count), count),
                          ChunkReader<I, Lanes>::operator()(chunk.row(I, at), count)...);
    }
  }

  const EntityTable* entities_;
};

}  // namespace tarn::detail
