#include "edit_log.hpp"

#include <cstdlib>
#include <exception>
#include <utility>

#include <tarn/core/first_error.hpp>
#include <tarn/inspect/ids.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

#include "guard.hpp"

namespace tarn::detail::explorer {

EditLog::EditLog(Ledger& ledger, bool records)
    : ledger_(&ledger),
      records_(records),
      why_no_undo_(records ? "" : "the program has turned it off; see ExplorerOptions::undo"),
      session_(random_token()) {}

void EditLog::make(const std::string& name, FunctionRef<bool()> edit) {
  const std::string step = std::to_string(revision_ + 1) + ' ' + name;
  const bool has_begun = records_ && try_recording([&](History& steps) { steps.begin(step); });
  std::optional<bool> had_work;  // nothing if it throws
  FirstError error;
  error.attempt([&] { had_work = edit(); });
  const bool is_compared = has_begun && try_recording([&](History& steps) {
                             had_work.value_or(true) ? steps.commit() : steps.cancel();
                           });

  if (is_compared && history_->undo_name() == step) {
    ++revision_;
    // The undone steps that led to the saved state have gone.
    if (steps_past_save_ < 0) {
      unsaved_off_line_ += static_cast<std::size_t>(-std::exchange(steps_past_save_, 0));
    }
    ++steps_past_save_;
  } else if (had_work.value_or(!is_compared)) {  // a hook may have thrown after the write
    ++revision_;
    ++unsaved_off_line_;
  }
  error.rethrow();
}

void EditLog::take(Direction direction) {
  const std::uint64_t step = next(direction)->revision;
  FirstError error;
  error.attempt([&] { direction == Direction::undo ? history_->undo() : history_->redo(); });
  // A hook that throws does not stop the step.
  if (const std::optional<Step> now = next(direction); !now || now->revision != step) {
    ++revision_;
    steps_past_save_ += direction == Direction::undo ? -1 : 1;
  }
  error.rethrow();
}

void EditLog::mark_saved() noexcept {
  saved_revision_ = revision_;
  steps_past_save_ = 0;
  unsaved_off_line_ = 0;
}

std::optional<EditLog::Step> EditLog::next(Direction direction) const {
  if (!has_history()) return std::nullopt;
  const std::optional<std::string_view> name =
      direction == Direction::undo ? history_->undo_name() : history_->redo_name();
  if (!name) return std::nullopt;
  const std::size_t blank = name->find(' ');
  return Step{*inspect::parse_number<std::uint64_t>(name->substr(0, blank)),
              std::string(name->substr(blank + 1))};
}

std::size_t EditLog::unsaved() const noexcept {
  return unsaved_off_line_ + static_cast<std::size_t>(std::abs(steps_past_save_));
}

bool EditLog::has_history() const noexcept {
  return history_ && recorded_world_ == &LedgerAccess::world(*ledger_);
}

bool EditLog::try_recording(FunctionRef<void(History&)> call) try {
  if (!has_history()) {
    drop_history();
    history_.emplace(*ledger_);
    recorded_world_ = &LedgerAccess::world(*ledger_);
  }
  call(*history_);
  why_no_undo_.clear();
  return true;
} catch (const std::exception& error) {
  drop_history();
  const std::string cause = io::cause_of(error);
  why_no_undo_ = cause.substr(0, cause.find(';'));  // what follows is advice on a `Scope`
  return false;
}

void EditLog::drop_history() noexcept {
  history_.reset();
  unsaved_off_line_ = unsaved();
  steps_past_save_ = 0;
}

}  // namespace tarn::detail::explorer
