// The order of a write's steps, and what is undone when one fails.
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "batches.hpp"
#include "prefabs.hpp"

namespace tarn::detail {
namespace {

/// One write, and how far it has come.
struct Step : WriteList::Entry {
  void* value = nullptr;  // the stored one, as hooks get it
  void* aside = nullptr;  // of the new value and `T{}`, the one that they do not get as stored
  bool blank = false;     // `value` is `T{}`
  bool opened = false;    // it has a new row
  bool heard = false;     // a listener knows of that row
  bool written = false;

  [[nodiscard]] Write::Kind kind() const noexcept { return write ? write->kind : Write::Kind::add; }
};

/// A new row holds its real value, so that no listener changes what another type's hooks find
/// there. `T{}` takes its place only while its own `on_add` and `before_set` listeners run.
template <class Steps>
class WriteBatch {
 public:
  WriteBatch(World& world, Entity entity, Steps& steps) noexcept
      : world_(world), entity_(entity), steps_(steps) {}

  /// `fresh` lists the columns in which the entity has no row yet.
  [[gnu::always_inline]] void run(std::span<Column* const> fresh, std::span<ValueBox> boxes,
                                  bool& done) {
    if (fresh.empty()) {
      done = write_all(boxes);
    } else {
      const UnderWay arrival(world_.queue, {Change::Kind::arrival, entity_, fresh});
      done = write_all(boxes);
      if (!done) [[unlikely]]
        take_back_new_rows(fresh);
      for (const Step& step : steps_) run_on_create(step);
    }
    for (const Step& step : steps_) {
      if (step.written && step.kind() != Write::Kind::add && !step.column->on_set.empty()) {
        step.column->on_set.emit({entity_, step.value}, errors_);
      }
    }
    for (const Step& step : steps_) {
      if (!step.opened || !step.column->marks_prefabs) continue;
      errors_.attempt([this] { tag_descendants(world_, entity_, When::now); });
    }
    errors_.rethrow();
  }

 private:
  static constexpr bool single = std::is_same_v<Steps, std::array<Step, 1>>;

  [[gnu::always_inline]] bool write_all(std::span<ValueBox> boxes) {
    return errors_.attempt([&] {
      for (std::size_t at = 0; at < steps_.size(); ++at) {
        steps_[at].fresh ? open_row(steps_[at], boxes[at])
                         : steps_[at].column->on_set.prepare(entity_);
      }
      for (Step& step : steps_) run_on_add(step);
      for (Step& step : steps_) run_before_set(step);
      for (Step& step : steps_) {
        if (step.blank) show_default(step, false);
        if (!step.fresh) commit(step);
      }
    });
  }

  void open_row(Step& step, ValueBox& box) {
    ComponentColumn& column = *step.column;
    world_.meet(column).note_arrival(entity_.index());
    const bool shows_default = (column.on_add.has(Role::listener) || !column.before_set.empty()) &&
                               step.kind() == Write::Kind::set &&
                               column.ops().construct != nullptr && column.ops().swap != nullptr;
    if (shows_default && column.writable && !step.write->in_cell) {
      step.value = column.store(entity_, nullptr);
      step.aside = step.write->value;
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
    if (column.before_set.empty() || step.kind() != Write::Kind::set) [[likely]]
      return;
    show_default(step, true);
    void* incoming = step.fresh ? step.aside : step.write->value;
    if (!step.fresh && incoming == nullptr && column.pools() != nullptr) {
      incoming = column.pool_editor().value(pool_of(*step.write));
    }
    if (incoming == nullptr) return;
    const bool copies = step.fresh && !column.writable && column.pools() == nullptr;
    const ValueBox copy = copies ? copy_to_edit(column.ops(), incoming) : ValueBox();
    void* stored = step.fresh ? step.value : column.value_of(entity_);
    column.before_set.emit({entity_, stored, copies ? copy.get() : incoming}, errors_);
    errors_.rethrow();
    if (copies) step.aside = column.store(entity_, copy.get());
    show_default(step, false);
  }

  /// Throws if the pool never got its value.
  static std::uint32_t pool_of(const Write& write) {
    const PoolTable& table = *write.column->pools();
    return table.index_of(table.exists(write.pool.index()) ? write.pool : PoolId{});
  }

  [[gnu::always_inline]] void commit(Step& step) {
    const Write* write = step.write;
    if (write == nullptr || (write->pool == PoolId{} && !write->in_cell && !write->build)) {
      step.value = step.column->store(entity_, write != nullptr ? write->value : nullptr);
    } else {
      step.value = commit_otherwise(*step.write, entity_);
    }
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

  [[gnu::cold]] void take_back_new_rows(std::span<Column* const> fresh) {
    const UnderWay removal(world_.queue, {Change::Kind::removal, entity_, fresh});
    for (Step& step : steps_) {
      if (!step.opened) continue;
      errors_.attempt([&] { show_default(step, true); });
      step.column->on_remove.tell(Role::observer, {entity_, step.value}, errors_);
      if (step.heard) step.column->on_remove.tell(Role::listener, {entity_, step.value}, errors_);
      errors_.attempt([&] { step.column->erase(entity_); });
      step.opened = step.written = false;
    }
  }

  void run_on_create(const Step& step) {
    if (!step.opened || step.column->on_create == nullptr) return;
    errors_.attempt([&] { step.column->on_create(*step.column, step.value, entity_); });
  }

  World& world_;
  Entity entity_;
  Steps& steps_;
  FirstError errors_;
};

void apply_all(World& world, Entity entity, std::span<Write> writes, bool& written) {
  boost::container::small_vector<Step, 8> steps;
  boost::container::small_vector<Column*, 8> fresh;
  const WriteList list(world, entity, writes, View::stored);
  for (const WriteList::Entry& entry : list.entries) {
    steps.push_back({entry});
    if (entry.fresh) fresh.push_back(entry.column);
  }
  boost::container::small_vector<ValueBox, 8> boxes(steps.size());
  WriteBatch(world, entity, steps)
      .run({fresh.data(), fresh.size()}, {boxes.data(), boxes.size()}, written);
}

/// One `set` is the common case, so its steps are compiled without their loops.
template <bool fresh>
[[gnu::always_inline]] inline void apply_one(World& world, Entity entity, Write& write,
                                             bool& written) {
  std::array steps{Step{{&write, write.column, fresh}}};
  Column* const column = write.column;
  ValueBox box;
  WriteBatch(world, entity, steps).run({&column, fresh ? 1U : 0U}, {&box, 1}, written);
}

[[gnu::always_inline]] inline void apply(World& world, Entity entity, std::span<Write> writes,
                                         bool& written) {
  if (writes.size() == 1 && writes[0].kind == Write::Kind::set) {
    const ComponentColumn& column = *writes[0].column;
    if (column.contains(entity)) return apply_one<false>(world, entity, writes[0], written);
    if (column.requirements().empty()) return apply_one<true>(world, entity, writes[0], written);
  }
  apply_all(world, entity, writes, written);
}

void apply_or_queue(World& world, Entity entity, std::span<Write> writes, When when,
                    bool& written) {
  std::optional<Nesting> nesting;
  if (when == When::later) {
    boost::container::small_vector<Write, 4> waiting;
    std::size_t at_once = 0;
    for (const Write& write : writes) {
      const bool waits = write.build != nullptr || !acts_at_once(world, *write.column, entity);
      waits ? waiting.push_back(write) : void(writes[at_once++] = write);
    }
    queue_writes(world, entity, {waiting.data(), waiting.size()});
    writes = writes.first(at_once);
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

void write(World& world, ComponentColumn& column, Entity entity, void* value) {
  now_or_later(world.queue, column.name(), [&](When when) {
    bool written = false;
    Write one{&column, value};
    when == When::now ? apply(world, entity, {&one, 1}, written)
                      : write(world, entity, {&one, 1}, when);
  });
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
