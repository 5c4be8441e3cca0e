// Whether an entity had the component at the last `clear` follows from the sets: one that has it
// now did unless it is in `added`, and one that lacks it did if it is in `removed`. Only one handle
// of an index can have had it then, and only one can have it now, which is what `EntitySet` needs.
#include <algorithm>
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
    if (added.contains(entity)) return;
    changed.insert(entity);
    expected_sets -= std::min<std::size_t>(expected_sets, 1);
  }

  void note_remove(Entity entity) {
    if (entity == unrecorded) return void(unrecorded = {});
    if (added.erase(entity)) return;
    changed.erase(entity);
    removed.insert(entity);
    expected_removals -= std::min<std::size_t>(expected_removals, 1);
  }

  /// After this, a note of the entity cannot fail, nor those of the others that were expected.
  void expect_set(Entity entity) { expect(changed, expected_sets, entity); }
  void expect_remove(Entity entity) { expect(removed, expected_removals, entity); }
  void expect(detail::EntitySet& set, std::size_t& expected, Entity entity) const {
    if (added.contains(entity)) return;
    set.make_room(entity, expected + 1);
    expected = std::min(expected + 1, holders->size());
  }

  const SparseIntSet* holders = nullptr;
  std::size_t expected_sets = 0;
  std::size_t expected_removals = 0;
  detail::EntitySet added;
  detail::EntitySet changed;
  detail::EntitySet removed;
  Entity unrecorded;  ///< there was no memory to note its add, which is therefore taken back
};

Tracker::Tracker(detail::World& world, detail::ComponentColumn& column)
    : changes_(std::make_shared<Changes>()) {
  using detail::Role;
  using Note = void (Changes::*)(Entity);
  world.queue.check_not_frozen("a new tracker");
  const auto note_one = [&changes = *changes_](detail::Signal& signal, Note note,
                                               Role role = Role::observer) {
    return signal.connect(
        [&changes, note](const detail::Event& event) { (changes.*note)(event.entity); }, role);
  };
  const auto note_all = [&, &changes = *changes_](detail::Signal& signal, Note note) {
    return signal.connect(
        [&changes, &world, &column, note](const detail::Event&) {
          for (const auto index : column.indices()) (changes.*note)(world.entities.at(index));
        },
        Role::observer);
  };
  changes_->holders = &column.indices();
  connections_[0] = note_one(column.on_add, &Changes::note_add);
  connections_[1] = note_one(column.on_set, &Changes::note_set);
  connections_[2] = note_one(column.on_remove, &Changes::note_remove);
  connections_[3] = note_all(world.before_restore, &Changes::note_remove);
  connections_[4] = note_all(world.on_restore, &Changes::note_add);
  connections_[5] = note_one(column.on_set, &Changes::expect_set, Role::preparer);
  connections_[6] = note_one(column.on_remove, &Changes::expect_remove, Role::preparer);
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
