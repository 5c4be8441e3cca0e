#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>

#include <tarn/query/join.hpp>
#include <tarn/query/loops.hpp>

namespace tarn::detail {

/// A join on the heap, for an iterator to own.
[[nodiscard]] std::shared_ptr<Join> share_join(const Selection& selection,
                                               std::span<const Term> terms);

/// The iterator of a range-for. It defers nothing, so each step checks what the last one changed.
template <class Lanes>
class QueryIterator {
  using Rows = Loop<Lanes, false>;

 public:
  using value_type = typename Rows::Row;
  using reference = value_type;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;

  /// The end.
  QueryIterator() = default;
  QueryIterator(const Selection& selection, std::span<const Term> terms)
      : rows_(*selection.world), join_(share_join(selection, terms)) {
    advance();
  }

  value_type operator*() const {
    if (join_->disturbed()) [[unlikely]]
      join_->check_walked();
    return rows_.row(chunk_, at_);
  }

  QueryIterator& operator++() {
    if (join_->disturbed()) [[unlikely]] {
      join_->resume_after(chunk_, at_);
      advance();
    } else if (++at_ == chunk_.size) {
      advance();
    }
    return *this;
  }
  void operator++(int) { ++*this; }

  friend bool operator==(const QueryIterator& a, const QueryIterator& b) noexcept {
    return a.chunk_.size == b.chunk_.size && a.at_ == b.at_ && a.chunk_.ids == b.chunk_.ids &&
           a.chunk_.id_bias == b.chunk_.id_bias;
  }

 private:
  void advance() {
    chunk_ = join_->next();
    at_ = 0;
  }

  Rows rows_{};
  std::shared_ptr<Join> join_;
  Chunk chunk_;
  std::uint32_t at_ = 0;
};

}  // namespace tarn::detail
