// How a loop gets from a row to a value.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>

#include <tarn/core/platform.h>
#include <tarn/query/matches.hpp>
#include <tarn/query/terms.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn::detail {

/// Reads through the storage, so it stays right when the values move.
template <class T>
class LiveReader {
 public:
  LiveReader() = default;
  explicit LiveReader(TypedColumn<T>* column) noexcept : column_(column) {}

  auto& operator[](std::size_t row) const { return column_->storage.value_at(row); }

 private:
  TypedColumn<T>* column_ = nullptr;
};

/// Copies what it needs out of the storage, so that a loop keeps it in registers whatever the body
/// writes to. The storage must not change shape meanwhile.
template <class T>
struct FixedReader : LiveReader<T> {
  using LiveReader<T>::LiveReader;
};

template <class T>
  requires InOneArray<T>
struct FixedReader<T> {
  explicit FixedReader(TypedColumn<T>* column) noexcept
      : values(column != nullptr ? column->storage.data().data() : nullptr) {}

  Accessed<T>& operator[](std::size_t row) const noexcept { return values[row]; }

  static constexpr bool is_array = true;
  Accessed<T>* values;
};

template <Pooled T>
struct FixedReader<T> {
  explicit FixedReader(TypedColumn<T>* column) noexcept {
    if (column == nullptr) return;
    const PoolStore<T>& store = PoolAccess::store(column->storage);
    values = store.values.data();
    pool_of = store.table.pool_of().view();
  }

  const T& operator[](std::size_t row) const noexcept { return *values[pool_of[row]]; }

  const std::optional<T>* values = nullptr;
  NarrowArray::View pool_of{};
};

/// Where the links of a `LinkTo` term are. `relation` is null if it is not registered.
struct LinkSource {
  const EntityTable* entities = nullptr;
  const RelationColumn* relation = nullptr;
};

template <class R>
class LiveReader<LinkTo<R>> {
 public:
  LiveReader() = default;
  explicit LiveReader(LinkSource source) noexcept : source_(source) {}

  [[nodiscard]] Entity target(std::uint32_t link) const noexcept {
    return source_.entities->at(source_.relation->links().target(link));
  }
  [[nodiscard]] R* value(std::uint32_t link) const {
    return static_cast<R*>(static_cast<const TypedRelation<R>*>(source_.relation)->value_at(link));
  }

 private:
  LinkSource source_;
};

template <class R>
struct FixedReader<LinkTo<R>> : LiveReader<LinkTo<R>> {
  using LiveReader<LinkTo<R>>::LiveReader;
};

/// What the reader of a lane is made from, and the column of the lane's rows.
template <class T>
struct LaneSource {
  static TypedColumn<T>* of(const World& world) noexcept { return find_column<T>(world); }
  static const Column* column(const World& world) noexcept { return of(world); }
};
template <class R>
struct LaneSource<LinkTo<R>> {
  static LinkSource of(const World& world) noexcept {
    return {&world.entities, find_relation<R>(world)};
  }
  static const Column* column(const World& world) noexcept { return find_relation<R>(world); }
};

/// The reader of the `index`th lane of a query, giving that lane's argument.
template <std::size_t index, class Lane, template <class> class Reader>
struct LaneReader {
  using Argument = typename Lane::Argument;

  /// `offset` rows after `first`, which for an optional lane may be `no_row`.
  Argument operator()(std::uint32_t first, std::size_t offset = 0) const {
    if constexpr (is_link_term<typename Lane::Value>) {
      const auto link = static_cast<std::uint32_t>(first + offset);
      return first == no_row ? Argument{} : Argument{reader.target(link), reader.value(link)};
    } else if constexpr (Lane::writes && !Writable<typename Lane::Value>) {
      TARN_UNREACHABLE();  // the query has had its compile error
    } else if constexpr (Lane::optional) {
      return first == no_row ? nullptr : std::addressof(reader[first + offset]);
    } else {
      return reader[first + offset];
    }
  }

  /// A function from a number to the argument that many rows after `first + offset`.
  [[nodiscard, TARN_ALWAYS_INLINE]] auto from(std::uint32_t first, std::size_t offset,
                                              [[maybe_unused]] bool for_picks) const noexcept {
    if constexpr (!Lane::optional && requires { reader.is_array; }) {
      auto* values = reader.values + first + offset;
      if (for_picks) TARN_KEEP_SCALAR(values);  // or g++ adds up its parts again for each pick
      return [values](std::size_t at) -> Argument { return values[at]; };
    } else {
      return [*this, first, offset](std::size_t at) -> Argument {
        return (*this)(first, offset + at);
      };
    }
  }

  [[TARN_ALWAYS_INLINE]] void prefetch([[maybe_unused]] std::uint32_t first,
                                       [[maybe_unused]] std::size_t count) const noexcept {
    if constexpr (!Lane::optional && requires { reader.is_array; }) {
      const std::size_t bytes = std::min<std::size_t>(count * sizeof(*reader.values), 2048);
      const auto* start = reinterpret_cast<const std::byte*>(reader.values + first);
      for (std::size_t at = 0; at < bytes; at += 64) TARN_PREFETCH(start + at);
    }
  }

  /// The values of other entities lie anywhere.
  [[TARN_ALWAYS_INLINE]] void prefetch_if_far([[maybe_unused]] const std::uint32_t* rows,
                                              [[maybe_unused]] std::size_t count) const noexcept {
    if constexpr (!Lane::is_own && requires { reader.is_array; }) {
      for (std::size_t at = 0; at < count; ++at) {
        if (rows[at] != no_row) TARN_PREFETCH(reader.values + rows[at]);
      }
    }
  }

  Reader<typename Lane::Value> reader;
};

}  // namespace tarn::detail
