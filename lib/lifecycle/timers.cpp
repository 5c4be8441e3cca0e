#include <cmath>
#include <string>

#include <tarn/ledger/enabling.hpp>
#include <tarn/lifecycle/timers.hpp>

namespace tarn {
namespace detail {
namespace {

Visibility hidden_for(Seconds delay) noexcept {
  if (delay <= Seconds::zero()) return {.enabled = true};
  return {.enabled = false, .seconds = delay.count()};
}

}  // namespace

void enable_after(World& world, ComponentColumn& column, Entity entity, Seconds delay) {
  if (std::isnan(delay.count())) {
    raise(ErrorCode::invalid_argument, {"cannot time the ", column.name(), " of entity ",
                                        to_string(entity), ": the delay is NaN"});
  }
  set_visibility(world, column, entity, hidden_for(delay));
}

void stagger(World& world, std::span<ComponentColumn* const> columns,
             std::span<const Entity> entities, Seconds step, std::size_t cycle) {
  world.queue.check_not_frozen("stagger");
  if (std::isnan(step.count())) {
    raise(ErrorCode::invalid_argument, {"cannot stagger: the step is NaN"});
  }
  for (const Entity entity : entities) world.entities.check_alive(entity);

  for (std::size_t at = 0; at < entities.size(); ++at) {
    const std::size_t steps = (cycle != 0 ? at % cycle : at) + 1;
    Visibility wanted = hidden_for(static_cast<double>(steps) * step);
    wanted.if_present = true;
    for (ComponentColumn* column : columns) {
      if (column != nullptr) set_visibility(world, *column, entities[at], wanted);
    }
  }
}

std::optional<Seconds> time_left(const World& world, const ComponentColumn* column,
                                 Entity entity) noexcept {
  if (column == nullptr || !world.entities.alive(entity)) return std::nullopt;
  const std::optional<double> seconds = visibility_of(world, *column, entity).seconds;
  return seconds ? std::optional(Seconds(*seconds)) : std::nullopt;
}

}  // namespace detail

void advance_timers(Ledger& ledger, Seconds dt) {
  if (std::isnan(dt.count()) || dt < Seconds::zero()) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot advance timers by ", std::to_string(dt.count()),
                   " s: the time must be 0 or more"});
  }
  detail::advance_timers(detail::LedgerAccess::world(ledger), dt.count());
}

}  // namespace tarn
