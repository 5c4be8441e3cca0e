#include <algorithm>
#include <array>
#include <utility>

#include <tarn/ledger/foreign_types.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/replacement.hpp>
#include <tarn/ledger/snapshot.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

/// The saved type of the same id, if it is the same, as it is unless the ledger is another.
template <class Saved, class Matches>
const Saved* counterpart(const std::vector<Saved>& saved, std::size_t at, const Matches& matches) {
  if (at < saved.size() && matches(saved[at])) return &saved[at];
  const auto found = std::ranges::find_if(saved, matches);
  return found != saved.end() ? &*found : nullptr;
}

/// For a ledger that has given the types other ids.
void mark_holders(World& world) noexcept {
  world.entities.masks().reset_all();
  for (const auto& column : world.types.all()) {
    for (const std::uint32_t index : column->indices()) column->note_arrival(index);
    if (const RelationColumn* relation = column->as_relation()) {
      for (const std::uint32_t index : relation->links().targets()) column->note_arrival(index);
    }
  }
}

class Restore {
 public:
  /// Does all that may fail without changing the contents.
  Restore(World& world, const Snapshot& snapshot) : world_(world), snapshot_(snapshot) {
    world.modules.keep_all(snapshot.modules);
    declare_all(world.types, snapshot.declarations);
    for (std::size_t id = 0; id < snapshot.types.size(); ++id) {
      const Column& column = column_like(world, snapshot.types[id].recipe);
      same_ids_ &= static_cast<std::size_t>(column.id()) == id;
    }
    for (const auto& column : world.types.all()) prepare(*column);
    for (const auto& slot : snapshot.resources) {
      const ResourceSlot& own = ResourceAccess::slot_like(world.resources, *slot);
      if (!is_kept(*slot) || own.copies_safely) continue;
      resources_.emplace_back(own.make_empty())->copy_from(*slot);
    }
    world.entities.make_room_for(snapshot.entities);
    world.requests.make_room_for(snapshot.requests);
    world.clocks.make_room_for(snapshot.clocks);
    aligner_ = prepare_alignment(world, snapshot.alignment.wait);
  }

  void run(FirstError& errors) {
    Provisional changes(world_);
    for (const Indirect& one : indirect_) {
      if (one.spare) continue;
      changes.refill(*one.column->as_component(),
                     [&] { one.column->load(backup_for(*one.column)); });
    }
    for (const auto& slot : resources_) changes.expect(*slot);
    for (const auto& slot : resources_) changes.replace(*slot);
    changes.keep();

    world_.entities.copy_from(snapshot_.entities);
    auto next = indirect_.begin();
    for (const auto& column : world_.types.all()) {
      if (next == indirect_.end() || next->column != column.get()) {
        errors.attempt([&] { column->load(backup_for(*column)); });
      } else if (const auto& spare = next++->spare) {
        column->take(*spare);
      }
      finish(*column);
    }
    const auto order_of = [this](const Column& column) {
      const Snapshot::Type* type = saved_as(column);
      return type != nullptr ? type->order : OrderState{};
    };
    const auto& [wait, blocks] = snapshot_.alignment;
    resume_alignment(world_, std::move(aligner_), wait, order_of, same_ids_ ? &blocks : nullptr);
    if (!same_ids_) mark_holders(world_);
    world_.requests = snapshot_.requests;
    world_.clocks = snapshot_.clocks;
    finish_resources();
  }

 private:
  /// A column that cannot just load its backup. Without a spare it is refilled.
  struct Indirect {
    Column* column;
    std::unique_ptr<Column> spare{};
  };

  [[nodiscard]] const Snapshot::Type* saved_as(const Column& column) const noexcept {
    const auto is_this = [&](const auto& type) {
      return world_.types.find(type.recipe) == &column;
    };
    return counterpart(snapshot_.types, static_cast<std::size_t>(column.id()), is_this);
  }
  [[nodiscard]] const Backup* backup_for(const Column& column) const noexcept {
    const Snapshot::Type* type = saved_as(column);
    return type != nullptr ? type->contents.get() : nullptr;
  }

  void prepare(Column& column) {
    const Snapshot::Type* type = saved_as(column);
    ComponentColumn* component = column.as_component();
    if (component != nullptr && type != nullptr) {
      component->edit_hidden([type](HiddenRows& rows) { rows.make_room_for(type->hidden); });
    }
    Column::Way way = Column::Way::direct;
    if (type != nullptr && type->contents) {
      way = column.make_room_for(*type->contents);
    } else if (component != nullptr && component->is_custom && component->ops().move != nullptr) {
      way = Column::Way::refill;
    }
    if (way == Column::Way::direct) return;
    Indirect& added = indirect_.emplace_back(Indirect{&column});
    if (way == Column::Way::refill) return;
    added.spare = column.recipe.make(column.recipe, world_.memory);
    added.spare->load(type->contents.get());
  }

  /// A type that was first met after the checkpoint is met again, unless listeners stay on it.
  void finish(Column& column) {
    const Snapshot::Type* type = saved_as(column);
    const bool listened_to =
        std::ranges::any_of(std::array{&column.on_add, &column.on_set, &column.on_remove},
                            [](const Signal* signal) { return signal->has(Role::listener); });
    if (type != nullptr || !listened_to) {
      world_.types.set_rank(column, type != nullptr ? type->rank : Column::unmet);
    }
    column.set_policy(type != nullptr ? type->recipe.policy : column.policy());
    ComponentColumn* component = column.as_component();
    if (component == nullptr) return;
    component->edit_hidden(
        [type](HiddenRows& rows) { type != nullptr ? void(rows = type->hidden) : rows.clear(); });
    if (type == nullptr && component->pools() != nullptr) component->pools()->rewind_ids();
  }

  void finish_resources() {
    const auto slots = ResourceAccess::slots_of(world_.resources);
    for (std::size_t at = 0; at < slots.size(); ++at) {
      ResourceSlot& slot = *slots[at];
      const auto* source = counterpart(snapshot_.resources, at, [&](const auto& other) {
        return same_type(*other->key, *slot.key);
      });
      if (source == nullptr || !is_kept(**source)) {
        if (!slot.transient) slot.reset();
      } else if (slot.copies_safely) {
        slot.copy_from(**source);
      }
    }
  }

  World& world_;
  const Snapshot& snapshot_;
  bool same_ids_ = true;
  boost::container::small_vector<Indirect, 16> indirect_;  // by id
  std::vector<std::unique_ptr<ResourceSlot>> resources_;
  std::shared_ptr<Aligner> aligner_;
};

}  // namespace

void restore(World& world, const Snapshot& snapshot) {
  FirstError errors;
  {
    Restore prepared(world, snapshot);
    prepare_to_clear(world);
    world.before_restore.tell_all({}, errors);
    errors.attempt([&] { prepared.run(errors); });
  }
  world.on_restore.tell_all({}, errors);
  errors.rethrow();
}

}  // namespace tarn::detail
