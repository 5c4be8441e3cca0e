#include <algorithm>
#include <deque>
#include <vector>

#include <tarn/changes/history.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/snapshot.hpp>

#include "apply.hpp"
#include "state_view.hpp"

namespace tarn {

struct History::Steps {
  struct Step {
    std::string name;
    Patch patch;
    std::size_t bytes;
  };
  struct Open {
    std::string name;
    std::unique_ptr<detail::Snapshot> start;
  };

  Steps(detail::World& ledger, HistoryOptions chosen)
      : world(&ledger), identity(ledger.identify()), options(std::move(chosen)) {}
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  ~Steps() {
    unguard_slots();
    clear();
  }

  [[nodiscard]] bool has_ledger() const noexcept { return *identity; }

  /// The entities that taking a step would bring back.
  [[nodiscard]] std::span<const Entity> absent(std::size_t step) const noexcept {
    const detail::changes::PatchData& data = all[step].patch.data();
    return step < done ? data.destroyed : data.created;
  }
  void reserve_slots(std::size_t step) const noexcept {
    // Without the memory for this, an undo may be refused.
    detail::FirstError().attempt([&] {
      for (const Entity entity : absent(step)) world->entities.reserve(entity.index());
    });
  }
  /// What a step makes is out of a scope of entities, and so stays. It must not get the slot of one
  /// that the step destroys.
  void guard_slots(const detail::changes::Focus& focus) {
    if (focus.has_all_entities()) return;
    for (const Entity entity : focus.entities()) {
      if (world->entities.alive(entity)) guarded.insert(entity.index());
    }
    world->entities.guard(guarded);
  }
  void unguard_slots() noexcept {
    if (has_ledger()) world->entities.unguard(guarded);
    guarded.clear();
  }
  void close_innermost() noexcept {
    open.pop_back();
    if (open.empty()) unguard_slots();
  }

  void forget(std::size_t step) noexcept {
    bytes -= all[step].bytes;
    const detail::changes::PatchData& data = all[step].patch.data();
    // A slot that the step has passed on is for another step to free.
    const auto& successors = step < done ? data.created : data.destroyed;
    for (const Entity entity : absent(step)) {
      if (has_ledger() &&
          !std::ranges::binary_search(successors, entity.index(), {}, &Entity::index))
        world->entities.unreserve(entity.index());
    }
  }
  void forget_oldest() noexcept {
    forget(0);
    all.pop_front();
    done -= std::min<std::size_t>(done, 1);
  }
  void clear() noexcept {
    while (!all.empty()) forget_oldest();
  }

  Open& innermost(std::string_view call) {
    world->queue.check_idle(call);
    if (open.empty()) detail::raise(ErrorCode::invalid_argument, {call, ": no step has begun"});
    return open.back();
  }

  /// A step cannot begin while such a type has a value, so any that it has now are the step's.
  void remove_what_cannot_be_compared() const {
    const detail::changes::Focus focus(options.scope);
    for (const auto& view : detail::changes::StateView(StateRef(*world), focus).types) {
      if (view.can_copy && view.type->can_diff()) continue;
      if (view.column == nullptr) {
        detail::ResourceAccess::find(world->resources, *view.type->recipe.key)->reset();
        continue;
      }
      detail::Column& column = world->types.at(view.column->id());
      detail::remove_from_all(*world, column);
      if (column.indices().empty()) column.reset();
    }
  }

  void record(const std::string& name, const Patch& patch) {
    const std::size_t size = sizeof(Step) + name.size() + patch.memory_usage();
    all.push_back({name, patch, size});
    for (std::size_t step = done; step + 1 < all.size(); ++step) forget(step);
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(done), all.end() - 1);
    bytes += size;
    ++done;
    while (bytes > options.max_bytes && all.size() > 1) forget_oldest();
  }

  bool take(bool forwards) {
    world->queue.check_idle(forwards ? "redo" : "undo");
    if (!open.empty()) {
      detail::raise(ErrorCode::busy, {"cannot ", forwards ? "redo" : "undo", " during the step \"",
                                      open.front().name, "\""});
    }
    if (done == (forwards ? all.size() : 0)) return false;
    const std::size_t step = forwards ? done : done - 1;
    const Patch patch = forwards ? all[step].patch : all[step].patch.inverse();
    detail::FirstError errors;
    {
      is_taking = true;
      const detail::Undo settle([&] {
        is_taking = false;
        reserve_slots(step);
      });
      detail::changes::apply_to(*world, patch, nullptr, &options.scope, errors);
      done = forwards ? step + 1 : step;
    }
    if (std::exchange(clears_later, false)) clear();
    errors.rethrow();
    return true;
  }

  detail::World* world;
  std::shared_ptr<const bool> identity;
  HistoryOptions options;
  std::deque<Step> all;
  std::size_t done = 0;  // the others have been undone
  std::size_t bytes = 0;
  std::vector<Open> open;
  SparseIntSet guarded;
  bool is_taking = false;
  bool clears_later = false;
};

History::History(Ledger& ledger, HistoryOptions options)
    : steps_(std::make_unique<Steps>(detail::LedgerAccess::world(ledger), std::move(options))) {}
History::History(History&& other) noexcept = default;
History& History::operator=(History&& other) noexcept = default;
History::~History() = default;

History::Steps& History::steps() const {
  if (steps_ && steps_->has_ledger()) return *steps_;
  detail::raise(ErrorCode::invalid_argument, {steps_ ? "the ledger of this history has ended"
                                                     : "this history has been moved from"});
}

void History::begin(std::string name) {
  Steps& history = steps();
  const detail::World& world = *history.world;
  world.queue.check_idle("a step of a History");
  const detail::changes::Focus focus(history.options.scope);
  focus.check_names({StateRef(world)});
  for (const auto& view : detail::changes::StateView(StateRef(world), focus).types)
    view.type->check_can_diff(view.can_copy);

  auto start = std::make_unique<detail::Snapshot>();
  detail::take_snapshot(
      world, *start,
      {[&](const detail::Column& column) { return focus.takes(column.recipe, column.transient); },
       [&](const detail::ResourceSlot& slot) {
         return focus.takes(slot, world.types.declaration(*slot.key));
       }});
  history.open.push_back({std::move(name), std::move(start)});
  if (history.open.size() != 1) return;
  detail::Undo undo([&history] { history.close_innermost(); });
  history.guard_slots(focus);
  undo.dismiss();
}

void History::commit() {
  Steps& history = steps();
  const Steps::Open& step = history.innermost("commit");
  if (history.open.size() != 1) return history.close_innermost();
  const Patch patch = diff(StateRef(*step.start), StateRef(*history.world), history.options.scope);
  if (!patch.empty()) history.record(step.name, patch);
  history.close_innermost();
  if (!patch.empty()) history.reserve_slots(history.done - 1);
}

void History::cancel() {
  Steps& history = steps();
  const auto start = std::move(history.innermost("cancel").start);
  history.open.pop_back();
  const detail::Undo unguard([&history] {
    if (history.open.empty()) history.unguard_slots();
  });
  detail::World& world = *history.world;
  history.remove_what_cannot_be_compared();
  const Scope& scope = history.options.scope;
  detail::FirstError errors;
  detail::changes::apply_to(world, diff(StateRef(world), StateRef(*start), scope), nullptr, &scope,
                            errors);
  world.requests = start->requests;
  errors.rethrow();
}

void History::abandon() noexcept {
  detail::FirstError().attempt([this] { cancel(); });
}

bool History::undo() { return steps().take(false); }

bool History::redo() { return steps().take(true); }

std::optional<std::string_view> History::undo_name() const noexcept {
  if (!steps_ || steps_->done == 0) return std::nullopt;
  return steps_->all[steps_->done - 1].name;
}

std::optional<std::string_view> History::redo_name() const noexcept {
  if (!steps_ || steps_->done == steps_->all.size()) return std::nullopt;
  return steps_->all[steps_->done].name;
}

void History::clear() noexcept {
  if (steps_) steps_->is_taking ? void(steps_->clears_later = true) : steps_->clear();
}

std::size_t History::memory_usage() const noexcept { return steps_ ? steps_->bytes : 0; }

}  // namespace tarn
