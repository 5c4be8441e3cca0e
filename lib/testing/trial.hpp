// What a rule works with: a new storage, and a model of the rows that it should have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tarn/core/error.hpp>
#include <tarn/testing/candidate.hpp>
#include <tarn/testing/rules.hpp>

namespace tarn::detail::conformance {

/// Each of these ends the rule, by throwing a `Verdict`.
[[noreturn]] void fail(std::initializer_list<std::string_view> parts);
void require(bool holds, std::string_view otherwise);
void applies_if(bool applies, std::string_view reason);
void require_error(ErrorCode code, std::string_view call, FunctionRef<void()> action);

struct Row {
  Entity entity;
  int number;
};

/// Each change is made to both the storage and the model; only `verify` compares them.
class Trial {
 public:
  explicit Trial(const Candidate& candidate);

  [[nodiscard]] const Candidate& candidate() const noexcept { return *candidate_; }
  [[nodiscard]] const Facts& facts() const noexcept { return facts_; }
  [[nodiscard]] Subject& storage() noexcept { return *storage_; }
  [[nodiscard]] std::span<const Row> rows() const noexcept { return rows_; }

  /// Distinct entities for `n` below the index limit, scattered over the pages.
  [[nodiscard]] Entity entity(std::size_t n) const noexcept;
  /// `wanted`, or as many rows as the storage can have.
  [[nodiscard]] std::size_t at_most(std::size_t wanted) const noexcept;
  [[nodiscard]] int fresh_number() noexcept { return ++last_number_; }

  /// Sets `entity(0)` to `entity(count - 1)`, then verifies.
  void fill(std::size_t count);
  void set(Entity entity) { set(entity, fresh_number()); }
  void set(Entity entity, int number);
  void emplace(Entity entity);
  void assign(std::size_t row);
  void remove(Entity entity);
  void swap_rows(std::size_t a, std::size_t b);
  void permute(std::span<const std::uint32_t> order);
  void clear();

  // For a call that a rule makes on the storage itself: these change only the model.
  void note(std::string call) { last_call_ = std::move(call); }
  void expect_set(Entity entity, int number);
  bool expect_removed(Entity entity);
  void expect_swapped(std::size_t a, std::size_t b);
  void expect_order(std::span<const std::uint32_t> order);

  /// Fails unless the storage has the model's rows, in order.
  void verify();
  /// Fails unless `value`, which `source` gave, is that of `row`.
  void verify_value(const void* value, std::size_t row, std::string_view source) const;
  [[nodiscard]] const std::string& last_call() const noexcept { return last_call_; }

 private:
  const Candidate* candidate_;
  Facts facts_;
  std::unique_ptr<Subject> storage_;
  std::vector<Row> rows_;
  std::unordered_map<std::uint32_t, std::size_t> row_of_;
  std::string last_call_ = "construction";
  std::size_t stride_ = 7919;
  int last_number_ = 0;
};

// One rule of `Scale` and one of `Exceptions`, which make the same calls.
void crosses_every_layout(Trial& trial);
void survives_failed_allocations(Trial& trial);

// The rules of each concern.
std::span<const Rule> row_rules();
std::span<const Rule> reference_rules();
std::span<const Rule> order_rules();
std::span<const Rule> derived_rules();
std::span<const Rule> scale_rules();
std::span<const Rule> lifetime_rules();
std::span<const Rule> exception_rules();
std::span<const Rule> ledger_rules();

}  // namespace tarn::detail::conformance
