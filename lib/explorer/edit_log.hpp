// The edits that clients have made: which are saved, and which can be undone.
//
// Undo and redo move along a line of recorded steps, on which the last save is a place. An edit
// that is not on that line, or no longer, stays unsaved until the next save.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/changes/history.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/fwd.hpp>

namespace tarn::detail::explorer {

enum class Direction : bool { undo, redo };

class EditLog {
 public:
  struct Step {
    std::uint64_t revision;  ///< the one that the edit first made
    std::string name;
  };

  EditLog(Ledger& ledger, bool records);

  /// Runs `edit`, which returns whether it had anything to do, even if it cannot be recorded. What
  /// it has changed before it throws stays, and counts.
  void make(const std::string& name, FunctionRef<bool()> edit);
  /// There must be a `next` step. It throws if the ledger no longer fits that.
  void take(Direction direction);
  void mark_saved() noexcept;

  [[nodiscard]] std::optional<Step> next(Direction direction) const;
  /// Empty unless the last edit could not be recorded.
  [[nodiscard]] const std::string& why_no_undo() const noexcept { return why_no_undo_; }

  /// Random, so that a client can tell when the edits that it knows of have gone.
  [[nodiscard]] const std::string& session() const noexcept { return session_; }
  /// It grows with each edit, undo and redo.
  [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }
  [[nodiscard]] std::uint64_t saved_revision() const noexcept { return saved_revision_; }
  [[nodiscard]] std::size_t unsaved() const noexcept;

 private:
  /// False once the program has put another ledger in the place of the one that was recorded.
  [[nodiscard]] bool has_history() const noexcept;
  /// If `call` throws, the history is given up. Returns whether there still is one.
  bool try_recording(FunctionRef<void(History&)> call);
  void drop_history() noexcept;

  Ledger* ledger_;
  bool records_;
  std::optional<History> history_;  // its steps are named "REVISION NAME"
  const World* recorded_world_ = nullptr;
  std::string why_no_undo_;

  std::string session_;
  std::uint64_t revision_ = 0;
  std::uint64_t saved_revision_ = 0;
  std::ptrdiff_t steps_past_save_ = 0;  // below 0 once a saved step has been undone
  std::size_t unsaved_off_line_ = 0;
};

}  // namespace tarn::detail::explorer
