#include "trial.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail::conformance {

void fail(std::initializer_list<std::string_view> parts) {
  std::string message;
  for (const std::string_view part : parts) message += part;
  throw Verdict{.kind = Verdict::Kind::broken, .message = std::move(message)};
}

void require(bool holds, std::string_view otherwise) {
  if (!holds) fail({otherwise});
}

void applies_if(bool applies, std::string_view reason) {
  if (!applies)
    throw Verdict{.kind = Verdict::Kind::not_applicable, .message = std::string(reason)};
}

void require_error(ErrorCode code, std::string_view call, FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code) return;
    fail({call, " threw an Error with the wrong code: ", error.what()});
  }
  fail({call, " did not throw"});
}

Trial::Trial(const Candidate& candidate)
    : candidate_(&candidate), facts_(candidate.facts()), storage_(candidate.make()) {
  while (std::gcd(stride_, facts_.index_limit) != 1) ++stride_;
}

Entity Trial::entity(std::size_t n) const noexcept {
  return Entity(static_cast<std::uint32_t>(((n * stride_) + 5) % facts_.index_limit));
}

std::size_t Trial::at_most(std::size_t wanted) const noexcept {
  return std::min<std::size_t>(wanted, facts_.index_limit);
}

void Trial::fill(std::size_t count) {
  for (std::size_t n = 0; n < count; ++n) set(entity(n));
  verify();
}

void Trial::set(Entity entity, int number) {
  note("set(" + to_string(entity) + ", value " + std::to_string(number) + ")");
  storage_->set(entity, number);
  expect_set(entity, number);
}

void Trial::emplace(Entity entity) {
  const int number = fresh_number();
  note("emplace(" + to_string(entity) + ", value " + std::to_string(number) + ")");
  storage_->emplace(entity, number);
  expect_set(entity, number);
}

void Trial::assign(std::size_t row) {
  note("a write to value_at(" + std::to_string(row) + ")");
  rows_[row].number = fresh_number();
  storage_->assign(row, rows_[row].number);
}

void Trial::remove(Entity entity) {
  note("remove(" + to_string(entity) + ")");
  const bool removed = storage_->remove(entity);
  if (removed != expect_removed(entity)) {
    fail({last_call_, removed ? " returned true for an entity with no value"
                              : " returned false for an entity with a value"});
  }
}

void Trial::swap_rows(std::size_t a, std::size_t b) {
  note("swap_rows(" + std::to_string(a) + ", " + std::to_string(b) + ")");
  storage_->swap_rows(a, b);
  expect_swapped(a, b);
}

void Trial::permute(std::span<const std::uint32_t> order) {
  note("permute");
  storage_->permute(order);
  expect_order(order);
}

void Trial::clear() {
  note("clear()");
  storage_->clear();
  rows_.clear();
  row_of_.clear();
}

void Trial::expect_set(Entity entity, int number) {
  const auto [found, added] = row_of_.try_emplace(entity.index(), rows_.size());
  if (added) rows_.emplace_back();
  rows_[found->second] = {.entity = Entity(entity.index()), .number = number};
}

bool Trial::expect_removed(Entity entity) {
  const auto found = row_of_.find(entity.index());
  if (found == row_of_.end()) return false;
  expect_swapped(found->second, rows_.size() - 1);
  rows_.pop_back();
  row_of_.erase(found);
  return true;
}

void Trial::expect_swapped(std::size_t a, std::size_t b) {
  std::swap(rows_[a], rows_[b]);
  for (const std::size_t row : {a, b}) row_of_.at(rows_[row].entity.index()) = row;
}

void Trial::expect_order(std::span<const std::uint32_t> order) {
  const std::vector<Row> before = rows_;
  for (std::size_t row = 0; row < order.size(); ++row) {
    rows_[row] = before[order[row]];
    row_of_.at(rows_[row].entity.index()) = row;
  }
}

void Trial::verify() {
  const SparseIntSet& indices = storage_->indices();
  if (indices.size() != rows_.size()) {
    fail({"after ", last_call_, ", indices() has ", std::to_string(indices.size()),
          " rows and should have ", std::to_string(rows_.size())});
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (indices[row] == rows_[row].entity.index()) continue;
    fail({"after ", last_call_, ", indices()[", std::to_string(row), "] is ",
          std::to_string(indices[row]), " and should be ",
          std::to_string(rows_[row].entity.index())});
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    verify_value(storage_->value_at(row, Access::as_const), row, "value_at");
  }
}

void Trial::verify_value(const void* value, std::size_t row, std::string_view source) const {
  const auto [entity, number] = rows_[row];
  const bool aligned = reinterpret_cast<std::uintptr_t>(value) % facts_.alignment == 0;
  if (value != nullptr && aligned && candidate_->holds(value, number)) return;
  fail({"after ", last_call_, ", ", source, " gives ",
        aligned ? "the wrong value" : "a misaligned value", " for row ", std::to_string(row),
        " of ", std::to_string(rows_.size()), " (entity ", to_string(entity),
        "), which should hold value ", std::to_string(number)});
}

}  // namespace tarn::detail::conformance
