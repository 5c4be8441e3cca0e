// Copies of a whole ledger. Every array is copied over the one that the last copy left, so a ring
// of checkpoints stops allocating once each has seen the ledger at its largest.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/ledger/checkpoint.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/state/declaration.hpp>

namespace tarn {
namespace detail {

struct Snapshot {
  struct Type {
    Recipe recipe;
    std::unique_ptr<Backup> contents{};  // may be null if there is no value
    HiddenRows hidden{Memory{}};
    OrderState order{};
    std::uint64_t rank = 0;
  };

  Modules modules;
  EntityTable entities{Memory{}};
  std::vector<std::shared_ptr<const Declaration>> declarations;
  std::vector<Type> types;
  FrameRequests requests{Memory{}};
  std::vector<std::unique_ptr<ResourceSlot>> resources;
  AlignmentBackup alignment;
  bool complete = false;
};

namespace {

bool is_saved(ResourceSlot& slot) noexcept { return !slot.transient && slot.value() != nullptr; }

void check_copyable(const World& world) {
  for (const auto& column : world.types.all()) {
    if (column->can_save()) continue;
    raise(ErrorCode::not_copyable,
          {"cannot copy the ledger: ", column->name(),
           " has no copy constructor, or has an on_destroy member; see tarn::is_copyable"});
  }
  for (const auto& slot : ResourceAccess::slots(world.resources)) {
    if (!is_saved(*slot) || slot->copyable) continue;
    raise(ErrorCode::not_copyable, {"cannot copy the ledger: the resource ", slot->key->name,
                                    " cannot be copied; see tarn::is_transient"});
  }
}

void save_types(const World& world, std::vector<Snapshot::Type>& types) {
  const auto columns = world.types.all();
  types.resize(columns.size());
  for (std::size_t id = 0; id < columns.size(); ++id) {
    const Column& column = *columns[id];
    Snapshot::Type& type = types[id];
    const bool same_kind =
        type.recipe.key == column.recipe.key && type.recipe.arguments == column.recipe.arguments;
    if (!same_kind) type.contents.reset();
    type.recipe = column.recipe;
    type.order = order_state(world, column);
    type.rank = column.rank();
    column.save(type.contents, Memory{});
    if (const ComponentColumn* component = column.as_component()) type.hidden = component->hidden();
  }
}

void save_resources(const World& world, std::vector<std::unique_ptr<ResourceSlot>>& saved) {
  const auto slots = ResourceAccess::slots(world.resources);
  saved.resize(slots.size());
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (!saved[at] || saved[at]->key != slots[at]->key) saved[at] = slots[at]->make_empty();
    if (is_saved(*slots[at])) {
      saved[at]->copy_from(*slots[at]);
    } else {
      saved[at]->reset();
    }
  }
}

/// The saved type of the same id, if it is the same, as it is unless the ledger is another.
template <class Saved, class Matches>
const Saved* counterpart(const std::vector<Saved>& saved, std::size_t at, const Matches& matches) {
  if (at < saved.size() && matches(saved[at])) return &saved[at];
  const auto found = std::ranges::find_if(saved, matches);
  return found != saved.end() ? &*found : nullptr;
}

/// A type that was first met after the checkpoint is met again, unless listeners stay on it.
void load_type(TypeRegistry& types, Column& column, const Snapshot::Type* type) {
  const bool listened_to =
      std::ranges::any_of(std::array{&column.on_add, &column.on_set, &column.on_remove},
                          [](const Signal* signal) { return signal->has(Role::listener); });
  if (type != nullptr || !listened_to)
    types.set_rank(column, type != nullptr ? type->rank : Column::unmet);
  column.load(type != nullptr ? type->contents.get() : nullptr);
  column.set_policy(type != nullptr ? type->recipe.policy : column.policy());
  ComponentColumn* component = column.as_component();
  if (component == nullptr) return;
  component->edit_hidden(
      [type](HiddenRows& rows) { type != nullptr ? void(rows = type->hidden) : rows.clear(); });
  if (type == nullptr && component->pools() != nullptr) component->pools()->rewind_ids();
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

void load_resources(World& world, const std::vector<std::unique_ptr<ResourceSlot>>& saved) {
  for (const auto& slot : saved) ResourceAccess::slot_like(world.resources, *slot);
  const auto slots = ResourceAccess::slots(world.resources);
  for (std::size_t at = 0; at < slots.size(); ++at) {
    ResourceSlot& slot = *slots[at];
    const auto* source = counterpart(
        saved, at, [&](const auto& other) { return same_type(*other->key, *slot.key); });
    if (source != nullptr && is_saved(**source)) {
      slot.copy_from(**source);
    } else if (!slot.transient) {
      slot.reset();
    }
  }
}

/// A type that this ledger has reflected itself keeps the name that it has here.
void load_declarations(TypeRegistry& types, const Snapshot& snapshot) {
  if (std::ranges::equal(types.declarations(), snapshot.declarations)) return;
  for (const auto& declared : snapshot.declarations) {
    if (!declared->is_native() || types.declaration(*declared->key) == nullptr) {
      types.declare(declared);
    }
  }
}

/// The column that takes what was saved under `recipe`. A run-time type is matched by its name.
const Column& column_to_load(World& world, const Recipe& recipe) {
  const Column* column = world.types.find(recipe);
  if (column == nullptr) return world.add_column(recipe);
  if (recipe.key == nullptr && !interchangeable(column->recipe, recipe)) {
    raise(ErrorCode::registration,
          {"cannot restore ", recipe.name, ": this ledger has another type of that name"});
  }
  return *column;
}

/// If a copy throws, the ledger is left without entities.
void load(World& world, const Snapshot& snapshot) {
  world.modules.keep_all(snapshot.modules);
  load_declarations(world.types, snapshot);
  bool same_ids = true;
  for (std::size_t id = 0; id < snapshot.types.size(); ++id) {
    const Column& column = column_to_load(world, snapshot.types[id].recipe);
    same_ids &= static_cast<std::size_t>(column.id()) == id;
  }
  const auto saved_as = [&](const Column& column) {
    const auto is_this = [&](const auto& type) { return world.types.find(type.recipe) == &column; };
    return counterpart(snapshot.types, static_cast<std::size_t>(column.id()), is_this);
  };
  const auto order_of = [&](const Column& column) {
    const Snapshot::Type* type = saved_as(column);
    return type != nullptr ? type->order : OrderState{};
  };
  replace_contents(
      world, [&](EntityTable& entities) { entities.copy_from(snapshot.entities); },
      [&](Column& column) { load_type(world.types, column, saved_as(column)); },
      [&] {
        const auto& [wait, blocks] = snapshot.alignment;
        resume_alignment(world, wait, order_of, same_ids ? &blocks : nullptr);
        if (!same_ids) mark_holders(world);
        world.requests = snapshot.requests;
        load_resources(world, snapshot.resources);
      });
}

/// Both have the same types under the same ids.
void copy_rules(World& target, const World& source) {
  for (const auto& column : source.types.all()) {
    Column& copy = target.types.at(column->id());
    copy.open_to_options = column->open_to_options;
    copy.options_chosen = column->options_chosen;
    if (column->as_component() == nullptr) continue;
    for (const ComponentColumn* required : column->as_component()->requirements()) {
      copy.as_component()->require(*target.types.at(required->id()).as_component());
    }
  }
}

}  // namespace
}  // namespace detail

Checkpoint::Checkpoint() noexcept = default;
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;
Checkpoint::~Checkpoint() = default;

bool Checkpoint::empty() const noexcept { return !snapshot_ || !snapshot_->complete; }

MemoryUsage Checkpoint::memory_usage() const noexcept {
  if (!snapshot_) return {};
  MemoryUsage bytes = snapshot_->entities.memory_usage() + snapshot_->requests.memory_usage() +
                      snapshot_->alignment.blocks.memory_usage();
  for (const auto& type : snapshot_->types) {
    bytes += type.hidden.memory_usage() +
             (type.contents ? type.contents->memory_usage() : MemoryUsage{});
  }
  return bytes;
}

Checkpoint Ledger::checkpoint() const {
  Checkpoint fresh;
  checkpoint(fresh);
  return fresh;
}

void Ledger::checkpoint(Checkpoint& into) const {
  world_->queue.check_idle("checkpoint");
  detail::check_copyable(*world_);
  if (!into.snapshot_) into.snapshot_ = std::make_unique<detail::Snapshot>();
  detail::Snapshot& snapshot = *into.snapshot_;
  snapshot.complete = false;
  snapshot.modules.keep_all(world_->modules);
  snapshot.entities.masks().widen(world_->types.all().size());
  snapshot.entities.copy_from(world_->entities);
  const auto declarations = world_->types.declarations();
  snapshot.declarations.assign(declarations.begin(), declarations.end());
  detail::save_types(*world_, snapshot.types);
  snapshot.alignment.save(*world_);
  snapshot.requests = world_->requests;
  detail::save_resources(*world_, snapshot.resources);
  snapshot.complete = true;
}

void Ledger::restore(const Checkpoint& checkpoint) {
  detail::World& world = *world_;
  const auto busy = world.between_frames("restore");
  if (checkpoint.empty()) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot restore an empty checkpoint: it is new, moved from, or failed to copy"});
  }
  detail::prepare_to_clear(world);
  detail::FirstError errors;
  world.before_restore.emit({}, errors);
  errors.attempt([&] { detail::load(world, *checkpoint.snapshot_); });
  world.on_restore.emit({}, errors);  // a failure too has changed the contents without hooks
  errors.rethrow();
}

Ledger Ledger::clone() const {
  world_->queue.check_idle("clone");
  Ledger copy(world_->memory);
  copy.restore(checkpoint());
  detail::copy_rules(*copy.world_, *world_);
  copy.world_->executor = world_->executor;
  return copy;
}

}  // namespace tarn
