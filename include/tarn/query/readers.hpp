// How a loop gets from a row to a value.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>

#include <tarn/query/matches.hpp>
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
  requires(std::same_as<storage_for_t<T>, Component<T>> && !Tag<T>)
struct FixedReader<T> {
  explicit FixedReader(TypedColumn<T>* column) noexcept
      : values(column != nullptr ? column->storage.data().data() : nullptr) {}

  T& operator[](std::size_t row) const noexcept { return values[row]; }

  static constexpr bool is_array = true;
  T* values;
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

/// The reader of the `index`th lane of a query, giving that lane's argument.
template <std::size_t index, class Lane, template <class> class Reader>
struct LaneReader {
  using Argument = typename Lane::Argument;

  /// `offset` rows after `first`, which for an optional lane may be `no_row`.
  Argument operator()(std::uint32_t first, std::size_t offset = 0) const {
    if constexpr (Lane::writes && !Writable<typename Lane::Value>) {
      __builtin_unreachable();  // the query has had its compile error
    } else if constexpr (Lane::optional) {
      return first == no_row ? nullptr : std::addressof(reader[first + offset]);
    } else {
      return reader[first + offset];
    }
  }

  /// A function from a number to the argument that many rows after `first + offset`.
  [[nodiscard, gnu::always_inline]] auto from(std::uint32_t first,
                                              std::size_t offset) const noexcept {
    if constexpr (!Lane::optional && requires { reader.is_array; }) {
      return [values = reader.values + first + offset](std::size_t at) -> Argument {
        return values[at];
      };
    } else {
      return [*this, first, offset](std::size_t at) -> Argument {
        return (*this)(first, offset + at);
      };
    }
  }

  [[gnu::always_inline]] void prefetch([[maybe_unused]] std::uint32_t first,
                                       [[maybe_unused]] std::size_t count) const noexcept {
    if constexpr (!Lane::optional && requires { reader.is_array; }) {
      const std::size_t bytes = std::min<std::size_t>(count * sizeof(*reader.values), 2048);
      const auto* start = reinterpret_cast<const std::byte*>(reader.values + first);
      for (std::size_t at = 0; at < bytes; at += 64) __builtin_prefetch(start + at);
    }
  }

  Reader<typename Lane::Value> reader;
};

}  // namespace tarn::detail
