// The order of a write's steps, and what is undone when one fails.
#include <array>
#include <optional>
#include <span>
#include <utility>

#include <tarn/core/platform.h>

#include "batches.hpp"
#include "prefabs.hpp"
#include "waiting_keys.hpp"

namespace tarn::detail {
namespace {

/// One write, and how far it has come. It copies what it asks of the `Write`, so that the compiler
/// knows that hooks leave it alone.
struct Step {
  Step(const WriteList::Entry& entry, std::size_t its_row) noexcept
      : write(entry.write),
        column(entry.column),
        incoming(write != nullptr ? write->value : nullptr),
        kind(write != nullptr ? write->kind : Write::Kind::add),
        is_plain(write == nullptr ||
                 (write->pool == PoolId{} && !write->in_cell && write->build == nullptr)),
        fresh(entry.fresh),
        row(its_row) {}

  Write* write;
  ComponentColumn* column;
  void* incoming;
  Write::Kind kind;
  bool is_plain;  // `store_at` takes it
  bool fresh;
  std::size_t row;  // `npos` if it is fresh

  void* value = nullptr;  // the stored one, as hooks get it
  void* aside = nullptr;  // of the new value and `T{}`, the one that they do not get as stored
  bool blank = false;     // `value` is `T{}`
  bool opened = false;    // it has a new row
  bool heard = false;     // a listener knows of that row
  bool written = false;
};

/// A new row holds its real value, so that no listener changes what another type's hooks find
/// there. `T{}` takes its place only while its own `on_add` and `before_set` listeners run.
///
/// `Steps` is a span, or for one `set` a single `Step`, which can then stay in registers.
template <class Steps>
class WriteBatch {
 public:
  WriteBatch(World& world, Entity entity, Steps steps, FirstError& errors) noexcept
      : world_(world), entity_(entity), steps_(steps), errors_(errors) {}

  /// `fresh` lists the columns in which the entity has no row yet, and each has one of `boxes`.
  void run(std::span<Column* const> fresh, ValueBox* boxes, bool& done) {
    if (fresh.empty()) {
      done = write_all(boxes);
    } else {
      const UnderWay arrival(world_.queue, {Change::Kind::arrival, entity_, fresh});
      done = write_all(boxes);
      if (!done) [[unlikely]]
        take_back_new_rows(fresh);
      each([this](const Step& step) { run_on_create(step); });
    }
    each([this](const Step& step) {
      if (!step.written || step.kind == Write::Kind::add || step.column->on_set.empty()) return;
      step.column->on_set.tell_all({entity_, step.value}, errors_);
    });
    each([this](const Step& step) {
      if (!step.opened || !step.column->marks_prefabs) return;
      errors_.attempt([this] { tag_descendants(world_, entity_, When::now); });
    });
    errors_.rethrow();
  }

 private:
  static constexpr bool single = std::is_same_v<Steps, Step>;

  void each(const auto& fn) {
    if constexpr (single) {
      fn(steps_);
    } else {
      std::ranges::for_each(steps_, fn);
    }
  }

  bool write_all(ValueBox* boxes) {
    return errors_.attempt([&] {
      each([&](Step& step) {
        step.fresh ? open_row(step, *boxes++) : step.column->on_set.prepare(entity_);
      });
      each([this](Step& step) { run_on_add(step); });
      each([this](Step& step) { run_before_set(step); });
      if constexpr (!single) {
        each([this](const Step& step) {
          if (!step.fresh) check_key_is_free(world_, entity_, *step.write, When::now);
        });
      }
      each([this](Step& step) {
        if (step.blank) show_default(step, false);
        if (!step.fresh) commit(step);
      });
    });
  }

  void open_row(Step& step, ValueBox& box) {
    ComponentColumn& column = *step.column;
    world_.meet(column).note_arrival(entity_.index());
    const bool shows_default = (column.on_add.has(Role::listener) || !column.before_set.empty()) &&
                               step.kind == Write::Kind::set && column.ops().construct != nullptr &&
                               column.ops().swap != nullptr;
    if (shows_default && column.writable && step.is_plain) {
      step.value = column.store_at(entity_, step.row, nullptr);
      step.aside = step.incoming;
      step.blank = step.opened = step.written = true;
      if constexpr (!single) show_default(step, false);
    } else {
      if (shows_default) step.aside = (box = ValueBox(column.ops())).get();
      commit(step);
      step.opened = true;
    }
    column.on_add.tell(Role::observer, {entity_, step.value}, errors_);
    errors_.rethrow();
  }

  /// A value that cannot be edited stays where it is, and hooks get a `T{}` that is elsewhere.
  static void show_default(Step& step, bool blank) {
    if (step.aside == nullptr || step.blank == blank) return;
    const ValueOps& ops = step.column->ops();
    step.column->writable ? ops.swap(ops, step.value, step.aside)
                          : std::swap(step.value, step.aside);
    step.blank = blank;
  }

  void run_on_add(Step& step) {
    if (!step.fresh || !step.column->on_add.has(Role::listener)) return;
    show_default(step, true);
    step.heard = step.column->on_add.tell(Role::listener, {entity_, step.value}, errors_);
    errors_.rethrow();
    if constexpr (!single) show_default(step, false);
  }

  void run_before_set(Step& step) {
    ComponentColumn& column = *step.column;
    if (column.before_set.empty() || step.kind != Write::Kind::set) [[likely]]
      return;
    show_default(step, true);
    void* incoming = step.fresh ? step.aside : step.incoming;
    if (!step.fresh && !step.is_plain && incoming == nullptr && column.pools() != nullptr) {
      incoming = column.pool_editor().value(pool_of(*step.write));
    }
    if (incoming == nullptr) return;
    const bool copies = step.fresh && !column.writable && column.pools() == nullptr;
    const ValueBox copy = copies ? copy_to_edit(column.ops(), incoming) : ValueBox();
    void* stored = step.fresh ? step.value : column.value_of(entity_);
    column.before_set.tell_all({entity_, stored, copies ? copy.get() : incoming}, errors_);
    errors_.rethrow();
    if (copies) step.aside = column.store(entity_, copy.get());
    show_default(step, false);
  }

  /// Throws if the pool never got its value.
  static std::uint32_t pool_of(const Write& write) {
    const PoolTable& table = *write.column->pools();
    return table.index_of(table.exists(write.pool.index()) ? write.pool : PoolId{});
  }

  void commit(Step& step) {
    step.value = step.is_plain ? step.column->store_at(entity_, step.row, step.incoming)
                               : commit_otherwise(*step.write, entity_);
    step.written = true;
  }

  static void* commit_otherwise(Write& write, Entity entity) {
    ComponentColumn& column = *write.column;
    const PoolEditor& pools = column.pool_editor();
    if (write.build != nullptr) {
      (*write.build)(nullptr);
    } else if (write.in_cell) {
      column.adopt(entity, write.value);
      write.value = nullptr;
    } else if (write.value == nullptr) {
      pools.join(entity, pool_of(write));
    } else if (const std::uint32_t own = write.pool.index();
               pools.pool_of(entity) == own && pools.table()->size_of(own) == 1) {
      pools.assign(own, write.value);  // it was private at the call, and may be pinned since
    } else {
      column.store(entity, write.value);
    }
    return column.value_of(entity);
  }

  void take_back_new_rows(std::span<Column* const> fresh) {
    const UnderWay removal(world_.queue, {Change::Kind::removal, entity_, fresh});
    each([this](Step& step) {
      if (!step.opened) return;
      errors_.attempt([&] { show_default(step, true); });
      step.column->on_remove.tell(Role::observer, {entity_, step.value}, errors_);
      if (step.heard) step.column->on_remove.tell(Role::listener, {entity_, step.value}, errors_);
      errors_.attempt([&] { step.column->erase(entity_); });
      step.opened = step.written = false;
    });
  }

  void run_on_create(const Step& step) {
    if (!step.opened || step.column->on_create == nullptr) return;
    errors_.attempt([&] { step.column->on_create(*step.column, step.value, entity_); });
  }

  World& world_;
  Entity entity_;
  Steps steps_;
  FirstError& errors_;
};

void apply_all(World& world, Entity entity, std::span<Write> writes, bool& written) {
  boost::container::small_vector<Step, 8> steps;
  boost::container::small_vector<Column*, 8> fresh;
  const WriteList list(world, entity, writes, View::stored);
  for (const WriteList::Entry& entry : list.entries) {
    steps.emplace_back(entry, entry.column->indices().row_of(entity.index()));
    if (entry.fresh) fresh.push_back(entry.column);
  }
  boost::container::small_vector<ValueBox, 8> boxes(fresh.size());
  FirstError errors;
  WriteBatch(world, entity, std::span(steps.data(), steps.size()), errors)
      .run({fresh.data(), fresh.size()}, boxes.data(), written);
}

template <bool fresh>
void apply_one(World& world, Entity entity, std::size_t row, Write& write, bool& written) {
  FirstError errors;
  WriteBatch batch(world, entity, Step({&write, write.column, fresh}, row), errors);
  if constexpr (fresh) {
    Column* const column = write.column;
    ValueBox box;
    batch.run({&column, 1}, &box, written);
  } else {
    batch.run({}, nullptr, written);
  }
}

[[TARN_NOINLINE]] void set_as_batch(World& world, ComponentColumn& column, Entity entity,
                                    void* value, When when) {
  Write one{&column, value};
  write(world, entity, {&one, 1}, when);
}

/// Flattened, so that the step stays in registers and what a plain `set` skips folds away.
template <bool fresh>
[[TARN_FLATTEN, TARN_NOINLINE]] void set_one(World& world, ComponentColumn& column, Entity entity,
                                             void* value, std::size_t row) {
  now_or_later(world.queue, column.name(), [&](When when) {
    if (when == When::later || (fresh && !column.requirements().empty())) [[unlikely]]
      return set_as_batch(world, column, entity, value, when);
    Write one{&column, value};
    bool written = false;
    apply_one<fresh>(world, entity, fresh ? SparseIntSet::npos : row, one, written);
  });
}

void apply(World& world, Entity entity, std::span<Write> writes, bool& written) {
  if (writes.size() == 1 && writes[0].kind == Write::Kind::set) {
    const ComponentColumn& column = *writes[0].column;
    const std::size_t row = column.indices().row_of(entity.index());
    if (row != SparseIntSet::npos) return apply_one<false>(world, entity, row, writes[0], written);
    if (column.requirements().empty())
      return apply_one<true>(world, entity, row, writes[0], written);
  }
  apply_all(world, entity, writes, written);
}

/// Queues the writes that must wait, and returns the others. Out of line, so that hooks which nest
/// do not have its list on the stack at each level.
[[TARN_NOINLINE]] std::span<Write> queue_some(World& world, Entity entity,
                                              std::span<Write> writes) {
  boost::container::small_vector<Write, 4> waiting;
  std::size_t at_once = 0;
  for (const Write& write : writes) {
    const bool waits = write.build != nullptr || !acts_at_once(world, *write.column, entity);
    waits ? waiting.push_back(write) : void(writes[at_once++] = write);
  }
  queue_writes(world, entity, {waiting.data(), waiting.size()});
  return writes.first(at_once);
}

void apply_or_queue(World& world, Entity entity, std::span<Write> writes, When when,
                    bool& written) {
  std::optional<Nesting> nesting;
  if (when == When::later) {
    writes = queue_some(world, entity, writes);
    if (writes.empty()) return void(written = true);
    nesting.emplace(world.queue, entity, *writes.front().column);
  }
  apply(world, entity, writes, written);
}

}  // namespace

void write(World& world, Entity entity, std::span<Write> writes) {
  now_or_later(world.queue, writes.empty() ? "set" : std::string_view(writes[0].column->name()),
               [&](When when) { write(world, entity, writes, when); });
}

void write(World& world, ComponentColumn& column, Entity entity, void* value, std::size_t row) {
  row == SparseIntSet::npos ? set_one<true>(world, column, entity, value, row)
                            : set_one<false>(world, column, entity, value, row);
}

void write(World& world, Entity entity, std::span<Write> writes, When when) {
  bool written = false;
  apply_or_queue(world, entity, writes, when, written);
}

bool write(World& world, Entity entity, std::span<Write> writes, When when, FirstError& errors) {
  bool written = false;
  errors.attempt([&] { apply_or_queue(world, entity, writes, when, written); });
  return written;
}

void take_back(Entity entity, std::span<Column* const> columns) noexcept {
  FirstError later_errors;
  for (Column* column : columns) {
    if (column != nullptr) later_errors.attempt([&] { column->erase(entity); });
  }
}

}  // namespace tarn::detail
