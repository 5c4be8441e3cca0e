// The one path of every write that is more than a store: one that has hooks or requirements, or
// that comes while changes are deferred. It works on columns, so it is compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/ledger/reads.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::detail {

/// What one entity gets of one type.
struct Write {
  /// An `add` does nothing if the entity has a value, and an `edit` nothing if it has none.
  enum class Kind : std::uint8_t { set, add, edit };

  ComponentColumn* column = nullptr;
  /// Moved from. It is the caller's own copy, never a stored value. An `add` needs none.
  void* value = nullptr;
  Kind kind = Kind::set;
  /// `value` is in one of the column's `cells`, and becomes null when the storage takes that.
  bool in_cell = false;
  /// Without a `value`, a pool to share. With one, the entity's own pool, which takes it.
  PoolId pool{};
  /// Builds a value that cannot be moved: at the address given, or for null in the storage.
  const FunctionRef<void(void*)>* build = nullptr;
  /// The first of the waiting writes that this one follows, with no removal between.
  const Write* first = nullptr;
};

using Edit = FunctionRef<void(void* value)>;

/// Applies or queues one batch for a live entity, with its requirements and hooks.
void write(World& world, Entity entity, std::span<Write> writes);
/// The same for one `set`, given the entity's row in that column, or `npos`.
void write(World& world, ComponentColumn& column, Entity entity, void* value, std::size_t row);
inline void write(World& world, ComponentColumn& column, Entity entity, void* value) {
  write(world, column, entity, value, column.indices().row_of(entity.index()));
}

/// The first, inside `now_or_later`. With `errors` it returns whether the values were written,
/// which they are although `on_create` or `on_set` throws.
void write(World& world, Entity entity, std::span<Write> writes, When when);
bool write(World& world, Entity entity, std::span<Write> writes, When when, FirstError& errors);
inline void add(World& world, ComponentColumn& column, Entity entity, When when) {
  Write one{.column = &column, .kind = Write::Kind::add};
  write(world, entity, {&one, 1}, when);
}

/// Edits the value of a live entity at once, and runs or queues `on_set`.
void modify(World& world, ComponentColumn& column, Entity entity, Edit edit);
void mark_changed(World& world, ComponentColumn& column, Entity entity);

/// Makes `count` entities, each with a copy of the values: all of them, or none if anything throws.
Entity create_with(World& world, std::span<Write> writes);
std::vector<Entity> create_many_with(World& world, std::size_t count, std::span<Write> writes);

/// Runs `build`, inside `now_or_later`. If it queues changes, the first that throws drops the rest.
/// After any failure the entities `made` are destroyed, as they are if `source` has died by then.
void all_or_none(World& world, When when, std::span<const Entity> made, Entity source,
                 FunctionRef<void()> build);

/// Destroys entities whose creation failed, telling the listeners that have heard of them.
void retract(World& world, std::span<const Entity> entities) noexcept;
/// The same where no hook has run, and none may.
void abandon(World& world, std::span<const Entity> entities) noexcept;
/// Erases the new rows of a write that failed, without hooks. Null columns are skipped.
void take_back(Entity entity, std::span<Column* const> columns) noexcept;

}  // namespace tarn::detail
