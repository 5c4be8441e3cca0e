// Whether an entity had the component at the last `clear` follows from the sets: one that has it
// now did unless it is in `added`, and one that lacks it did if it is in `removed`. Only one handle
// of an index can have had it then, and only one can have it now, which is what `EntitySet` needs.
#include <utility>

#include <tarn/lifecycle/tracker.hpp>

namespace tarn {

struct Tracker::Changes {
  void note_add(Entity entity) {
    unrecorded = entity;
    (removed.contains(entity) ? changed : added).insert(entity);
    removed.erase(entity);
    unrecorded = {};
  }

  void note_set(Entity entity) {
    if (!added.contains(entity)) changed.insert(entity);
  }

  void note_remove(Entity entity) {
    if (entity == unrecorded) return void(unrecorded = {});
    if (added.erase(entity)) return;
    changed.erase(entity);
    removed.insert(entity);
  }

  detail::EntitySet added;
  detail::EntitySet changed;
  detail::EntitySet removed;
  Entity unrecorded;  ///< there was no memory to note its add, which is therefore taken back
};

Tracker::Tracker(detail::World& world, detail::ComponentColumn& column)
    : changes_(std::make_shared<Changes>()) {
  using Note = void (Changes::*)(Entity);
  world.queue.check_writable("a new tracker");
  const auto note_one = [&changes = *changes_](detail::Signal& signal, Note note) {
    return signal.connect(
        [&changes, note](const detail::Event& event) { (changes.*note)(event.entity); },
        detail::Role::observer);
  };
  const auto note_all = [&, &changes = *changes_](detail::Signal& signal, Note note) {
    return signal.connect(
        [&changes, &world, &column, note](const detail::Event&) {
          for (const auto index : column.indices()) (changes.*note)(world.entities.at(index));
        },
        detail::Role::observer);
  };
  connections_[0] = note_one(column.on_add, &Changes::note_add);
  connections_[1] = note_one(column.on_set, &Changes::note_set);
  connections_[2] = note_one(column.on_remove, &Changes::note_remove);
  connections_[3] = note_all(world.before_restore, &Changes::note_remove);
  connections_[4] = note_all(world.on_restore, &Changes::note_add);
}

EntitySetView Tracker::added() const noexcept { return view(&Changes::added); }

EntitySetView Tracker::changed() const noexcept { return view(&Changes::changed); }

EntitySetView Tracker::removed() const noexcept { return view(&Changes::removed); }

void Tracker::clear() noexcept {
  if (!changes_) return;
  changes_->added.clear();
  changes_->changed.clear();
  changes_->removed.clear();
}

EntitySetView Tracker::view(detail::EntitySet Changes::* set) const noexcept {
  if (!changes_) return EntitySetView(nullptr);
  return EntitySetView({changes_, &(*changes_.*set)});
}

Tracker track(Ledger& ledger, ComponentId component) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  detail::Column& column = world.types.at(component);
  if (column.as_component() == nullptr) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot track ", column.name(), ": it is a relation, not a component"});
  }
  return {world, *column.as_component()};
}

}  // namespace tarn
