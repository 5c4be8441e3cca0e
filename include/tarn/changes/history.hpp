#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <tarn/changes/scope.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/fwd.hpp>

namespace tarn {

struct HistoryOptions {
  /// The oldest steps go until the rest fit. The newest always stays.
  std::size_t max_bytes = std::size_t{64} << 20U;
  Scope scope{};
};

/// Undo and redo for one ledger, which it follows through a move. Each step is a `Patch`. While a
/// step could bring an entity back, no other gets its slot.
class History {
 public:
  explicit History(Ledger& ledger, HistoryOptions options = {});
  History(History&& other) noexcept;
  History& operator=(History&& other) noexcept;
  ~History();

  /// Records what `body` changes as one step. If anything throws, its changes are taken back.
  template <class Body>
  void step(std::string name, Body&& body) {
    begin(std::move(name));
    detail::Undo take_back([this] { abandon(); });
    std::forward<Body>(body)();
    commit();
    take_back.dismiss();
  }

  /// The same for a step that spans frames, such as a drag. It holds a copy of the ledger until
  /// `commit` or `cancel`. A step inside another is part of that. If it throws, none has begun.
  void begin(std::string name);
  /// A step that changed nothing is dropped. Any other ends what could be redone. If it throws,
  /// the step is still open.
  void commit();
  /// Takes back what has changed since the last `begin`.
  void cancel();

  /// False if there is no such step. They throw as `apply` does, and the step then stays.
  bool undo();
  bool redo();
  /// Of the step that those would take. It lasts until the history changes.
  [[nodiscard]] std::optional<std::string_view> undo_name() const noexcept;
  [[nodiscard]] std::optional<std::string_view> redo_name() const noexcept;

  /// Forgets the finished steps.
  void clear() noexcept;
  /// The bytes that count towards `max_bytes`.
  [[nodiscard]] std::size_t memory_usage() const noexcept;

 private:
  struct Steps;

  [[nodiscard]] Steps& steps() const;
  /// `cancel`, while another exception is on its way.
  void abandon() noexcept;

  std::unique_ptr<Steps> steps_;
};

}  // namespace tarn
