// A storage whose indices pass through each layout of a `SparseIntSet`, and back.
#include <algorithm>
#include <new>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/storage/sparse_int_set.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

struct OutOfMemory : std::bad_alloc {};

thread_local std::size_t allocations_to_go = 0;

void count_allocation() {
  if (allocations_to_go == 0) return;
  if (--allocations_to_go == 0) throw OutOfMemory();
}

/// In each of its calls the `step`th allocation fails, unless that is 0. The call is then repeated.
class Tour {
 public:
  Tour(Trial& trial, std::size_t step) : trial_(&trial), step_(step) {}

  /// Returns whether any call had that many allocations.
  bool run() {
    const auto rows = static_cast<std::uint32_t>(trial_->at_most((2 * set_page) + 100) * 63 / 64);
    const std::uint32_t last = trial_->facts().index_limit - 1;
    const auto strays = std::min<std::uint32_t>(300, (last - rows + 2) / 2);
    for (int round = 0; round < 2; ++round) {
      for (std::uint32_t index = 0; index < rows; ++index) set(index);
      for (std::uint32_t count = 0; count < strays; ++count) set(last - (2 * count));
      remove(rows / 2);
      swap_rows(0, rows - 1);
      trial_->verify();

      for (std::uint32_t count = 0; count < strays; ++count) remove(last - (2 * count));
      set(rows / 2);
      sort_by_index();
      shrink_to_fit();
      trial_->verify();

      remove(1);
      trial_->verify();
      trial_->storage().validate();
      if (step_ != 0) break;
      trial_->clear();
    }
    return failed_;
  }

 private:
  void attempt(FunctionRef<void()> call) {
    try {
      allocations_to_go = step_;
      set_allocation_hook(count_allocation);
      const Undo disarm([] { set_allocation_hook(nullptr); });
      call();
      failed_ |= step_ != 0 && allocations_to_go == 0;
      return;
    } catch (const OutOfMemory&) {
      trial_->note(trial_->last_call() + " ran out of memory at allocation " +
                   std::to_string(step_));
    }
    failed_ = true;
    trial_->verify();
    call();
  }

  [[nodiscard]] const SparseIntSet& indices() const { return trial_->storage().indices(); }

  void set(std::uint32_t index) {
    attempt([&] { trial_->set(Entity(index)); });
  }

  // These two first let the indices allocate, as the Ledger does.

  void remove(std::uint32_t index) {
    attempt([&] {
      SetAccess::prepare_to_erase(indices(), index);
      trial_->remove(Entity(index));
    });
  }

  void swap_rows(std::size_t a, std::size_t b) {
    attempt([&] {
      for (const std::size_t row : {a, b}) SetAccess::loosen(indices(), row);
      trial_->swap_rows(a, b);
    });
  }

  void sort_by_index() {
    std::vector<std::uint32_t> order(trial_->rows().size());
    for (std::uint32_t row = 0; row < order.size(); ++row) {
      order[trial_->rows()[row].entity.index()] = row;
    }
    attempt([&] { trial_->permute(order); });
  }

  void shrink_to_fit() {
    trial_->note("shrink_to_fit()");
    attempt([&] { trial_->storage().shrink_to_fit(); });
  }

  Trial* trial_;
  std::size_t step_;
  bool failed_ = false;
};

}  // namespace

void crosses_every_layout(Trial& trial) { Tour(trial, 0).run(); }

void survives_failed_allocations(Trial& trial) {
  bool more = true;
  for (std::size_t step = 1; more; ++step) {
    Trial other(trial.candidate());
    more = Tour(other, step).run();
  }
}

}  // namespace tarn::detail::conformance
