#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace tarn::detail {

template <class S>
struct ValueInRow {
  using reference = decltype(std::declval<S&>().value_at(std::size_t{}));

  static reference read(S& storage, std::size_t row) { return storage.value_at(row); }
};

struct IdInRow {
  using reference = std::uint32_t;

  static reference read(const auto& set, std::size_t row) noexcept { return set.id_at(row); }
};

/// Walks the values of any storage, or the ids of a set. `S` may be const.
template <class S, class Cell = ValueInRow<S>>
class RowIterator {
 public:
  using reference = typename Cell::reference;
  using value_type = std::remove_cvref_t<reference>;
  using pointer = std::add_pointer_t<reference>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  RowIterator() = default;
  RowIterator(S& storage, std::size_t row) noexcept
      : storage_(&storage), row_(static_cast<difference_type>(row)) {}

  reference operator*() const { return Cell::read(*storage_, static_cast<std::size_t>(row_)); }
  pointer operator->() const
    requires std::is_reference_v<reference>
  {
    return std::addressof(**this);
  }
  reference operator[](difference_type offset) const { return *(*this + offset); }

  RowIterator& operator+=(difference_type offset) noexcept {
    row_ += offset;
    return *this;
  }
  RowIterator& operator-=(difference_type offset) noexcept { return *this += -offset; }
  RowIterator& operator++() noexcept { return *this += 1; }
  RowIterator& operator--() noexcept { return *this -= 1; }
  RowIterator operator++(int) noexcept { return std::exchange(*this, *this + 1); }
  RowIterator operator--(int) noexcept { return std::exchange(*this, *this - 1); }

  friend RowIterator operator+(RowIterator at, difference_type by) noexcept { return at += by; }
  friend RowIterator operator+(difference_type by, RowIterator at) noexcept { return at += by; }
  friend RowIterator operator-(RowIterator at, difference_type by) noexcept { return at -= by; }
  friend difference_type operator-(RowIterator a, RowIterator b) noexcept {
    return a.row_ - b.row_;
  }
  friend bool operator==(RowIterator a, RowIterator b) noexcept { return a.row_ == b.row_; }
  friend auto operator<=>(RowIterator a, RowIterator b) noexcept { return a.row_ <=> b.row_; }

 private:
  S* storage_ = nullptr;
  difference_type row_ = 0;
};

}  // namespace tarn::detail
