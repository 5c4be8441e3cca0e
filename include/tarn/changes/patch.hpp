#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/changes/scope.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>

namespace tarn {

class HandleMap;
class Type;

namespace detail::changes {
struct PatchData;
}  // namespace detail::changes

/// What differs between two states. It owns its values and never changes, so a copy is cheap.
class Patch {
 public:
  /// One difference.
  struct Change {
    enum class Subject : std::uint8_t { entity, value, pool, link, enabling, resource };
    enum class Action : std::uint8_t { added, changed, removed };
    struct Field {
      std::string path;  ///< such as `.stats.armour` or `.slots[2]`; empty for the whole value
      std::string before;
      std::string after;
    };

    /// The parts that differ, if it has both values and their type is reflected.
    [[nodiscard]] std::vector<Field> fields() const;

    Subject subject = Subject::entity;
    Action action = Action::added;
    Entity entity{};  ///< of a link, its source; of a pool, a member if it has any
    Entity target{};
    std::string_view type{};
    const Type* description = nullptr;  ///< null if the type is not reflected
    /// Null where there is no value, or the bytes of a patch did not carry it.
    const void* before = nullptr;
    const void* after = nullptr;
    std::string note{};  ///< what no value shows, such as "disabled for 2 s" or "pinned"
    std::shared_ptr<const void> owner{};  ///< of what it points to
  };

  /// Changes nothing.
  Patch() noexcept = default;
  explicit Patch(std::shared_ptr<const detail::changes::PatchData> data) noexcept;

  [[nodiscard]] bool empty() const noexcept;
  /// By entity and then by type; what belongs to no entity comes last.
  [[nodiscard]] std::vector<Change> changes() const;
  /// The way back. It throws for a patch from `read_patch`: use the one that `apply` returns.
  [[nodiscard]] Patch inverse() const;
  /// Heap bytes, with what the values of reflected types own.
  [[nodiscard]] std::size_t memory_usage() const;

  [[nodiscard]] const detail::changes::PatchData& data() const noexcept;

 private:
  std::shared_ptr<const detail::changes::PatchData> data_;
};

/// One line, without its end.
std::ostream& operator<<(std::ostream& out, const Patch::Change& change);
/// A line for each change.
std::ostream& operator<<(std::ostream& out, const Patch& patch);

/// Compares two ledgers or checkpoints by entity, in O(their rows). It throws for a type in `scope`
/// that has values and cannot be copied or compared.
[[nodiscard]] Patch diff(StateRef before, StateRef after, const Scope& scope = {});

/// Makes the changes, under the same handles, and returns them as they were made here. If the
/// ledger does not hold what the patch changes, it throws `ErrorCode::conflict`. Whatever fails
/// leaves the contents as they were, but for a hook that hears of a change: that stops nothing.
Patch apply(Ledger& ledger, const Patch& patch);
/// The same for a ledger that has entities of its own. The patch's get whichever handles are free.
Patch apply(Ledger& ledger, const Patch& patch, HandleMap& handles);

/// Whether a hook runs because of `apply`, `undo` or `redo`.
[[nodiscard]] bool is_applying(const Ledger& ledger) noexcept;

}  // namespace tarn
