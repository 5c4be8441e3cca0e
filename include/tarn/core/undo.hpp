#pragma once

#include <utility>

namespace tarn::detail {

/// Runs `action` when the scope ends, unless `dismiss` was called: rollback without `try`.
template <class Action>
class [[nodiscard]] Undo {
 public:
  explicit Undo(Action action) noexcept : action_(std::move(action)) {}
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo() {
    if (armed_) action_();
  }

  void dismiss() noexcept { armed_ = false; }

 private:
  Action action_;
  bool armed_ = true;
};

}  // namespace tarn::detail
