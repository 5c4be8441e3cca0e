// A load fills the columns of a spare world, and the ledger then takes over their contents.
#include <algorithm>

#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/replacement.hpp>

#include "arrival.hpp"
#include "install.hpp"

namespace tarn::detail::io {
namespace {

/// What one of the ledger's columns is to get.
struct Coming {
  IncomingSection* section = nullptr;
  Column* spare = nullptr;  // null for a custom storage
  HiddenRows hidden;
};

bool is_refilled(const Column& column) noexcept {
  const ComponentColumn* component = column.as_component();
  return component != nullptr && component->is_custom && component->ops().move != nullptr;
}

class Load {
 public:
  /// Does all that may fail without changing the ledger.
  Load(World& world, Incoming& file, std::span<const Placement> placed)
      : world_(world), file_(file), spare_(world.memory), requests_(world.memory) {
    const Population& population = file.population;
    spare_.entities.assign(population.slots, population.first_generation);
    for (const Entity next : population.floors) spare_.entities.set_floor(next);
    coming_.resize(world.types.all().size(), {.hidden = HiddenRows(world.memory)});
    for (const Placement& one : placed)
      one.column != nullptr ? stage(one) : stage_resource(*one.section);
    for (const Entity entity : population.doomed) requests_.destroy_later(entity);
    requests_.reset = population.reset;
    find_absent_resources();
    forget_known(file.skipped_types);
    world.entities.prepare_to_take(spare_.entities);
    aligner_ = prepare_alignment(world, population.alignment_wait.value_or(0));
  }

  void refill_custom_storages(Provisional& changes) {
    for (const auto& column : world_.types.all()) {
      if (is_refilled(*column)) refill(changes, *column->as_component());
    }
  }

  /// The same with copies, and the old values go back. It shows whether the storages take the new.
  void try_custom_storages() {
    Provisional trial(world_);
    for (const auto& column : world_.types.all()) {
      IncomingSection* section = section_for(*column);
      if (section == nullptr || !is_refilled(*column) || !section->target.type->can_copy())
        continue;
      StagedValues copies(*section->target.type, section->rows.size());
      for (std::size_t row = 0; row < section->rows.size(); ++row)
        copies.append_copy(section->values[row]);
      std::swap(section->values, copies);
      const Undo swap_back([&] { std::swap(section->values, copies); });
      refill(trial, *column->as_component());
    }
  }

  void expect_resources(Provisional& changes) const {
    for (const auto& slot : ResourceAccess::slots_of(spare_.resources)) changes.expect(*slot);
  }
  void replace_resources(Provisional& changes) const {
    for (const auto& slot : ResourceAccess::slots_of(spare_.resources)) changes.replace(*slot);
  }

  void commit(FirstError& errors) noexcept {
    world_.entities.take(spare_.entities);
    for (const auto& column : world_.types.all()) errors.attempt([&] { take_over(*column); });
    for (const auto& column : world_.types.all()) {
      const IncomingSection* section = section_for(*column);
      if (section == nullptr) continue;
      column->note_arrival<std::uint32_t>(section->rows);
      column->note_arrival<std::uint32_t>(section->targets);
    }
    world_.requests = std::move(requests_);
    world_.clocks = std::move(file_.population.clocks);
    for (ResourceSlot* slot : absent_) slot->reset();
    world_.unknown_absent_resources = std::move(unknown_absent_);
    world_.skipped_types = std::move(file_.skipped_types);
    resume_alignment(
        world_, std::move(aligner_), file_.population.alignment_wait.value_or(0),
        [this](const Column& column) { return order_for(column); }, nullptr);
  }

 private:
  void stage(const Placement& placed) {
    IncomingSection& section = *placed.section;
    Coming& coming = coming_[static_cast<std::size_t>(placed.column->id())];
    coming.section = &section;
    add_hidden(coming.hidden, section);
    if (is_refilled(*placed.column)) return;
    Recipe recipe = placed.column->recipe;
    recipe.policy = section.policy;
    coming.spare = &spare_.add_column(std::move(recipe));
    if (RelationColumn* relation = coming.spare->as_relation()) return install(*relation, section);
    install(spare_.entities, *coming.spare->as_component(), section, Arrival::load);
  }

  void refill(Provisional& changes, ComponentColumn& column) const {
    changes.refill(column, [&] {
      column.load(nullptr);
      IncomingSection* section = section_for(column);
      if (section != nullptr) install(spare_.entities, column, *section, Arrival::load);
    });
  }

  void stage_resource(const IncomingSection& section) {
    const Declaration& declared = *world_.types.declaration(section.target.name);
    declared.set_resource(declared, spare_.resources, section.values[0]);
  }

  /// Only one that the writer knew and lacked goes.
  void find_absent_resources() {
    const std::vector<KnownType> known = known_types(world_, TypeRole::resource);
    for (const std::string& name : file_.absent_resources) {
      const KnownType* type = find_type(known, name);
      if (type == nullptr) {
        unknown_absent_.push_back(name);
        continue;
      }
      const TypeKey& key = *world_.types.declaration(type->name)->key;
      ResourceSlot* slot = ResourceAccess::find(world_.resources, key);
      if (slot != nullptr && !slot->transient &&
          ResourceAccess::find(spare_.resources, key) == nullptr) {
        absent_.push_back(slot);
      }
    }
  }

  /// Such a type was skipped on purpose, as a transient one is.
  void forget_known(std::vector<std::string>& names) const {
    if (names.empty()) return;
    for (const KnownType& known : program_types(world_)) {
      std::erase_if(names, [&known](const std::string& name) { return answers_to(known, name); });
    }
  }

  /// Null too for a type that a hook has registered since.
  [[nodiscard]] IncomingSection* section_for(const Column& column) const noexcept {
    const auto id = static_cast<std::size_t>(column.id());
    return id < coming_.size() ? coming_[id].section : nullptr;
  }

  void take_over(Column& column) {
    ComponentColumn* component = column.as_component();
    if (component != nullptr) component->edit_hidden([](HiddenRows& rows) { rows.clear(); });
    // The pinned pools of a type that no save holds stay.
    const bool is_saved = column.recipe.description && !column.transient;
    const IncomingSection* section = section_for(column);
    if (!is_refilled(column)) is_saved || section != nullptr ? column.reset() : column.clear();
    if (section == nullptr) return;
    Coming& coming = coming_[static_cast<std::size_t>(column.id())];
    if (coming.spare != nullptr) column.take(*coming.spare);
    column.set_policy(section->policy);
    column.open_to_options = false;
    if (component == nullptr) return;
    component->edit_hidden([&coming](HiddenRows& rows) { rows = std::move(coming.hidden); });
  }

  /// A type keeps its own order unless the file has one for it.
  [[nodiscard]] OrderState order_for(const Column& column) const noexcept {
    const IncomingSection* section = section_for(column);
    if (section == nullptr || column.as_component() == nullptr ||
        (!file_.population.alignment_wait && section->order.order == RowOrder::aligned)) {
      return {.order = column.row_order};
    }
    OrderState state = section->order;
    const bool is_pooled = column.as_component()->pools() != nullptr;
    if (state.order == RowOrder::by_pool && !is_pooled) state.order = RowOrder::aligned;
    return state;
  }

  World& world_;
  Incoming& file_;
  World spare_;
  std::vector<Coming> coming_;  // by column id
  FrameRequests requests_;
  std::vector<ResourceSlot*> absent_;
  std::vector<std::string> unknown_absent_;
  std::shared_ptr<Aligner> aligner_;
};

/// For contents that stay although their remove hooks have run.
void announce_again(World& world) noexcept {
  FirstError later_errors;
  later_errors.attempt([&] {
    std::vector<IncomingSection> sections(world.types.all().size());
    std::vector<Placement> placed;
    for (const auto& column : world.types.all()) {
      IncomingSection& section = sections[placed.size()];
      section.rows = std::vector<std::uint32_t>(column->indices().begin(), column->indices().end());
      if (const RelationColumn* relation = column->as_relation()) {
        section.role = TypeRole::relation;
        section.rows = std::vector<std::uint32_t>(relation->links().size());
      }
      placed.push_back({&section, column.get()});
    }
    run_hooks(world, placed, later_errors);
  });
}

}  // namespace

void replace_contents(Ledger& ledger, Incoming& file, Reading& reading) {
  World& world = LedgerAccess::world(ledger);
  const std::vector<Placement> placed = place(ledger, file, reading);
  FirstError errors;
  bool hooks_have_run = false;
  Undo tell_listeners([&] {
    if (hooks_have_run) announce_again(world);
  });
  {
    Load load(world, file, placed);
    Provisional changes(world);
    load.expect_resources(changes);
    if (world.types.watching_removal() != 0) {
      load.try_custom_storages();
      prepare_to_clear(world);
      hooks_have_run = true;
      run_remove_hooks(world, errors);
    }
    load.refill_custom_storages(changes);
    load.replace_resources(changes);
    changes.keep();
    load.commit(errors);
  }
  tell_listeners.dismiss();
  if (!reading.options().open_unknown_types) world.unknown_absent_resources.clear();
  run_hooks(world, placed, errors);
  errors.rethrow();
}

}  // namespace tarn::detail::io
