// The order of a write's steps, and what is undone when one fails.
#include <algorithm>
#include <array>
#include <span>

#include <boost/container/small_vector.hpp>

#include <tarn/ledger/writes.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

/// One write, and how far it has come.
struct Step {
  const Write* write;  // null for an add
  ComponentColumn* column;
  bool fresh;            // the entity had no value
  bool stored = false;   // it has a new row
  bool heard = false;    // a listener knows of that row
  bool written = false;  // the row holds its final value
};

template <class Steps>
class WriteBatch {
 public:
  WriteBatch(World& world, Entity entity, Steps& steps) noexcept
      : world_(world), entity_(entity), steps_(steps) {}

  void run(bool& done) {
    const std::uint64_t nested_writes = world_.queue.nested_writes();
    done = errors_.attempt([this] {
      for (Step& step : steps_) open_row(step);
      for (Step& step : steps_) announce_add(step);
      for (Step& step : steps_) announce_write(step);
      for (Step& step : steps_) commit(step);
    });
    if (!done) [[unlikely]] {
      take_back_new_rows(world_.queue.nested_writes() != nested_writes);
    }
    for (const Step& step : steps_) create(step);
    for (const Step& step : steps_) announce_set(step);
    for (const Step& step : steps_) follow_up(step);
    errors_.rethrow();
  }

 private:
  /// Listeners see `T{}` first. If there are none, or there is no `T{}`, the value goes straight
  /// in.
  void open_row(Step& step) {
    if (!step.fresh) return;
    ComponentColumn& column = *step.column;
    const bool listened_to = column.on_add.has(Role::listener) || !column.before_set.empty();
    world_.entities.masks().mark(entity_.index(), column.id());
    if (step.write == nullptr ||
        (listened_to && column.ops().construct != nullptr && step.write->arguments == nullptr)) {
      column.store(entity_, nullptr);
    } else {
      commit(step);
    }
    step.stored = true;
    if (!column.on_add.has(Role::observer)) return;
    column.on_add.tell(Role::observer, event(step), errors_);
    errors_.rethrow();
  }

  void announce_add(Step& step) {
    if (!step.fresh || !step.column->on_add.has(Role::listener)) return;
    step.heard = step.column->on_add.tell(Role::listener, event(step), errors_);
    errors_.rethrow();
  }

  void announce_write(Step& step) {
    if (step.write == nullptr || step.written || step.column->before_set.empty()) return;
    Event about = event(step);
    about.incoming =
        step.write->shares() ? step.column->pool_value(step.write->pool) : step.write->value;
    if (about.incoming != nullptr) step.column->before_set.emit(about, errors_);
    errors_.rethrow();
  }

  void commit(Step& step) {
    if (step.write == nullptr || step.written) return;
    if (step.write->commit != nullptr) {
      step.write->commit(*step.write, entity_);
    } else if (step.write->shares()) {
      step.column->share(entity_, step.write->pool);
    } else {
      step.column->store(entity_, step.write->value);
    }
    step.written = true;
  }

  /// If the batch's `hooks_wrote` at once, listeners may have heard of any row through `on_set`.
  void take_back_new_rows(bool hooks_wrote) {
    for (Step& step : steps_) {
      if (!step.stored) continue;
      take_back_row(world_, *step.column, entity_, step.heard || hooks_wrote, errors_);
      step.stored = step.written = false;
    }
  }

  void create(const Step& step) {
    if (!step.stored || step.column->on_create == nullptr) return;
    errors_.attempt(
        [&] { step.column->on_create(*step.column, step.column->value_of(entity_), entity_); });
  }

  void announce_set(const Step& step) {
    if (step.written) notify_set(*step.column, entity_, errors_);
  }

  void follow_up(const Step& step) {
    if (!step.stored || step.column->after_add == nullptr) return;
    errors_.attempt([&] { step.column->after_add(world_, entity_); });
  }

  [[nodiscard]] Event event(const Step& step) const {
    return {.entity = entity_, .value = step.column->value_of(entity_)};
  }

  World& world_;
  Entity entity_;
  Steps& steps_;
  FirstError errors_;
};

/// Lists the steps of a batch, each after those that it requires.
class StepList {
 public:
  StepList(const World& world, Entity entity, std::span<const Write> writes)
      : world_(world), entity_(entity), writes_(writes) {
    for (const Write& write : writes) list(*write.column);
  }

  boost::container::small_vector<Step, 8> steps;

 private:
  void list(ComponentColumn& column) {
    if (std::ranges::find(steps, &column, &Step::column) != steps.end()) return;
    const auto given = std::ranges::find(writes_, &column, &Write::column);
    const bool is_add = given == writes_.end() || given->is_add();
    if (is_add && visible_row(world_, column, entity_.index()) != SparseIntSet::npos) return;

    const bool fresh = !column.contains(entity_);
    if (fresh) {
      for (ComponentColumn* required : column.requirements()) list(*required);
    }
    steps.push_back({.write = is_add ? nullptr : &*given, .column = &column, .fresh = fresh});
  }

  const World& world_;
  Entity entity_;
  std::span<const Write> writes_;
};

void run_batch(World& world, Entity entity, std::span<const Write> writes, bool& written) {
  if (writes.size() == 1 && writes[0].column->requirements().empty() && !writes[0].is_add()) {
    // The common case, compiled without its loops.
    ComponentColumn& column = *writes[0].column;
    std::array only{Step{writes.data(), &column, !column.contains(entity)}};
    WriteBatch(world, entity, only).run(written);
  } else {
    StepList list(world, entity, writes);
    WriteBatch(world, entity, list.steps).run(written);
  }
}

}  // namespace

void write_now(World& world, Entity entity, std::span<const Write> writes) {
  bool written = false;
  run_batch(world, entity, writes, written);
}

bool write_now(World& world, Entity entity, std::span<const Write> writes, FirstError& errors) {
  bool written = false;
  errors.attempt([&] { run_batch(world, entity, writes, written); });
  return written;
}

void take_back_row(World& world, ComponentColumn& column, Entity entity, bool heard,
                   FirstError& errors) {
  const Departure departure(world.queue, {.entity = entity});
  const Event event{.entity = entity, .value = column.value_of(entity)};
  column.on_remove.tell(Role::observer, event, errors);
  if (heard) column.on_remove.tell(Role::listener, event, errors);
  errors.attempt([&] { column.erase(entity); });
}

void notify_set(ComponentColumn& column, Entity entity, FirstError& errors) {
  if (column.on_set.empty()) return;
  column.on_set.emit({.entity = entity, .value = column.value_of(entity)}, errors);
}

void notify_set(ComponentColumn& column, Entity entity) {
  FirstError errors;
  notify_set(column, entity, errors);
  errors.rethrow();
}

}  // namespace tarn::detail
