// A storage with one fault, chosen at run time so that all the faults cost one instantiation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/storage/storage_base.hpp>

namespace tarn::test {

enum class Flaw : std::uint8_t {
  none,
  set_ignores_a_second_value,
  set_moves_the_row_to_the_end,
  set_adds_the_index_first,
  set_trusts_the_index_to_fit,
  set_keeps_16_bits_of_the_index,
  set_wraps_at_8192_rows,
  set_throws_at_512_rows,
  set_takes_a_low_index_for_its_row,
  remove_keeps_the_order,
  remove_moves_only_the_index,
  remove_always_returns_true,
  remove_reads_the_generation,
  remove_keeps_the_value,
  remove_goes_wrong_right_after_a_swap,
  swap_moves_only_the_indices,
  swap_with_itself_loses_the_value,
  clear_keeps_the_indices,
  clear_keeps_the_values,
  reads_share_one_buffer,
  writes_go_to_a_copy,
  contains_is_its_own_and_wrong,
  sort_is_unstable,
  destructor_leaks,
};

inline Flaw flaw = Flaw::none;

template <class T>
class Flawed : public StorageBase<Flawed<T>, T> {
  using Base = StorageBase<Flawed, T>;

 public:
  /// Where leaked values go, so that a test can still free them.
  static inline std::vector<T> leaked;

  Flawed() = default;
  Flawed(const Flawed&) = delete;
  Flawed& operator=(const Flawed&) = delete;
  ~Flawed() {
    if (flaw == Flaw::destructor_leaks) leaked.swap(values_);
  }

  [[nodiscard]] const SparseIntSet& indices() const { return indices_; }

  [[nodiscard]] const T& value_at(std::size_t row) const {
    return flaw == Flaw::reads_share_one_buffer ? buffer_ = values_.at(row) : values_.at(row);
  }
  [[nodiscard]] T& value_at(std::size_t row) {
    return flaw == Flaw::writes_go_to_a_copy ? buffer_ = values_.at(row) : values_.at(row);
  }

  void set(Entity entity, T value) {
    just_swapped_ = false;
    if (flaw == Flaw::set_keeps_16_bits_of_the_index) entity = Entity(entity.index() & 0xFFFFU);
    if (flaw == Flaw::set_moves_the_row_to_the_end) remove(entity);
    if (const std::size_t row = indices_.row_of(entity.index()); row != SparseIntSet::npos) {
      if (flaw != Flaw::set_ignores_a_second_value) values_[row] = std::move(value);
      return;
    }
    if (flaw == Flaw::set_throws_at_512_rows)
      static_cast<void>(std::vector<char>(512).at(values_.size()));
    if (flaw == Flaw::set_wraps_at_8192_rows && values_.size() == 8192) values_[0] = value;
    if (flaw == Flaw::set_takes_a_low_index_for_its_row && entity.index() < values_.size())
      values_[entity.index()] = value;
    if (flaw == Flaw::set_adds_the_index_first) indices_.insert(entity.index());
    values_.push_back(std::move(value));
    detail::Undo undo([this] { values_.pop_back(); });
    if (flaw == Flaw::set_trusts_the_index_to_fit) undo.dismiss();
    indices_.insert(entity.index());
    undo.dismiss();
  }

  bool remove(Entity entity) {
    const bool after_swap = std::exchange(just_swapped_, false);
    std::size_t row = indices_.row_of(entity.index());
    if (row == SparseIntSet::npos) return flaw == Flaw::remove_always_returns_true;
    if (flaw == Flaw::remove_reads_the_generation && entity.generation() != 0) return false;
    if (flaw == Flaw::remove_keeps_the_value) leaked.push_back(values_[row]);
    if (flaw == Flaw::remove_keeps_the_order) {
      for (; row + 1 < values_.size(); ++row) swap_rows(row, row + 1);
    }
    const bool forgets_the_value =
        flaw == Flaw::remove_moves_only_the_index ||
        (flaw == Flaw::remove_goes_wrong_right_after_a_swap && after_swap);
    if (!forgets_the_value) values_[row] = std::move(values_.back());
    values_.pop_back();
    return indices_.erase(entity.index());
  }

  void swap_rows(std::size_t a, std::size_t b) {
    just_swapped_ = true;
    indices_.swap_rows(a, b);
    if (flaw == Flaw::swap_with_itself_loses_the_value && a == b) values_[a] = T();
    if (flaw != Flaw::swap_moves_only_the_indices) std::swap(values_[a], values_[b]);
  }

  void clear() {
    if (flaw != Flaw::clear_keeps_the_indices) indices_.clear();
    if (flaw != Flaw::clear_keeps_the_values) values_.clear();
  }

  [[nodiscard]] bool contains(Entity entity) const {
    return flaw == Flaw::contains_is_its_own_and_wrong || Base::contains(entity);
  }

  template <class Less>
  void sort(Less less) {
    if (flaw == Flaw::sort_is_unstable) swap_rows(0, values_.size() - 1);
    Base::sort(less);
  }

 private:
  SparseIntSet indices_;
  std::vector<T> values_;
  mutable T buffer_;
  bool just_swapped_ = false;
};

}  // namespace tarn::test
