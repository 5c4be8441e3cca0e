// Copies of a whole ledger. Every array is copied over the one that the last copy left, so a ring
// of checkpoints stops allocating once each has seen the ledger at its largest.
#include <utility>
#include <vector>

#include <tarn/ledger/checkpoint.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/snapshot.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn {
namespace detail {

namespace {

void check_copyable(const World& world, Copied copied) {
  for (const auto& column : world.types.all()) {
    if (!copied.column(*column) || column->can_save()) continue;
    raise(ErrorCode::not_copyable,
          {"cannot copy the ledger: ", column->name(),
           " has no copy constructor, or has an on_destroy member; see tarn::is_copyable"});
  }
  for (const auto& slot : ResourceAccess::slots_of(world.resources)) {
    if (!is_kept(*slot) || slot->copyable || !copied.resource(*slot)) continue;
    raise(ErrorCode::not_copyable, {"cannot copy the ledger: the resource ", slot->key->name,
                                    " cannot be copied; see tarn::is_transient"});
  }
}

void save_types(const World& world, std::vector<Snapshot::Type>& types, Copied copied) {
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
    type.ops = column.recipe.key != nullptr ? &ops_of(column) : nullptr;
    type.transient = column.transient;
    if (!copied.column(column)) continue;
    column.save(type.contents, Memory{});
    if (const ComponentColumn* component = column.as_component()) type.hidden = component->hidden();
  }
}

void save_resources(const World& world, std::vector<std::unique_ptr<ResourceSlot>>& saved,
                    Copied copied) {
  const auto slots = ResourceAccess::slots_of(world.resources);
  saved.resize(slots.size());
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (!saved[at] || saved[at]->key != slots[at]->key) saved[at] = slots[at]->make_empty();
    if (is_kept(*slots[at]) && copied.resource(*slots[at])) {
      saved[at]->copy_from(*slots[at]);
    } else {
      saved[at]->reset();
    }
  }
}

/// Both have the same types under the same ids.
void copy_rules(World& target, const World& source) {
  target.unknown_absent_resources = source.unknown_absent_resources;
  target.skipped_types = source.skipped_types;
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

void take_snapshot(const World& world, Snapshot& snapshot, Copied copied) {
  check_copyable(world, copied);
  snapshot.complete = false;
  snapshot.modules.keep_all(world.modules);
  snapshot.entities.masks().widen(world.types.all().size());
  snapshot.entities.copy_from(world.entities);
  const auto declarations = world.types.declarations();
  snapshot.declarations.assign(declarations.begin(), declarations.end());
  save_types(world, snapshot.types, copied);
  snapshot.alignment.save(world);
  snapshot.requests = world.requests;
  snapshot.clocks = world.clocks;
  save_resources(world, snapshot.resources, copied);
  snapshot.complete = true;
}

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
  if (!into.snapshot_) into.snapshot_ = std::make_unique<detail::Snapshot>();
  const auto all = [](const auto& /*type*/) { return true; };
  detail::take_snapshot(*world_, *into.snapshot_, {all, all});
}

void Ledger::restore(const Checkpoint& checkpoint) {
  detail::World& world = *world_;
  const auto busy = world.between_frames("restore");
  if (checkpoint.empty()) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot restore an empty checkpoint: it is new, moved from, or failed to copy"});
  }
  detail::restore(world, *checkpoint.snapshot_);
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
