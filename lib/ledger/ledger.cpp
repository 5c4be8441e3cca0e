#include <utility>

#include <tarn/align/alignment.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn {

Ledger::Ledger() : Ledger(Memory{}) {}

Ledger::Ledger(std::pmr::memory_resource* resource) : Ledger(Memory(resource)) {}

Ledger::Ledger(Memory memory) : world_(std::make_unique<detail::World>(memory)) {
  world_->owner = this;
}

Ledger::Ledger(Ledger&& other)  // NOLINT(*-noexcept-move-*)
    : world_(std::exchange(other.world_, std::make_unique<detail::World>(other.world_->memory))) {
  world_->owner = this;
  other.world_->owner = &other;
}

Ledger& Ledger::operator=(Ledger&& other) {  // NOLINT(*-noexcept-move-*)
  if (this == &other) return *this;
  world_->queue.check_idle("assigning to a ledger");
  if (world_->held()) {
    detail::raise(ErrorCode::busy, {"cannot assign to a ledger from its own command or listener"});
  }
  Ledger incoming(std::move(other));
  // The hooks of what ends here may refer to this ledger, so they run while it still holds that.
  detail::FirstError swallowed;
  detail::clear(*world_, swallowed);
  world_.swap(incoming.world_);
  world_->owner = this;
  incoming.world_->owner = &incoming;
  return *this;
}

Ledger::~Ledger() {
  detail::FirstError swallowed;
  if (world_->types.watching_removal() != 0) detail::clear(*world_, swallowed);
}

void Ledger::set_base(Entity entity, Entity base) { relation<InstanceOf>().add(entity, base); }

Entity Ledger::base_of(Entity entity) const noexcept {
  return relation<InstanceOf>().target(entity);
}

void Ledger::set_executor(Executor& executor) {
  world_->queue.check_not_frozen("set_executor");
  world_->executor = &executor;
}

Executor& Ledger::executor() const noexcept { return detail::executor_of(*world_); }

void Ledger::clear() {
  world_->queue.check_idle("clear");
  detail::prepare_to_clear(*world_);
  detail::FirstError errors;
  detail::clear(*world_, errors);
  errors.rethrow();
}

void Ledger::shrink_to_fit() {
  world_->queue.check_idle("shrink_to_fit");
  for (const auto& column : world_->types.all()) {
    column->shrink_to_fit();
    if (auto* component = column->as_component()) {
      component->edit_hidden([](detail::HiddenRows& rows) { rows.shrink_to_fit(); });
      component->aside.reset();
    }
  }
  world_->entities.shrink_to_fit();
  world_->requests.shrink_to_fit();
  world_->queue.shrink_to_fit();
}

MemoryUsage Ledger::memory_usage() const noexcept {
  return MemoryUsage{sizeof(detail::World)} + world_->entities.memory_usage() +
         world_->types.memory_usage() + world_->requests.memory_usage() +
         world_->queue.memory_usage() + detail::alignment_bytes(*world_);
}

}  // namespace tarn
