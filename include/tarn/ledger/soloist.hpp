// The steps of one change to plain data that has one listener. They are those of a batch, compiled
// together with the listener, so that all it does not use can be optimised away.
#pragma once

#include <memory>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/signal.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

template <Signal Column::* hook, PlainData T, class Fn>
class TypedSoloist final : public Soloist {
 public:
  TypedSoloist(World& world, TypedColumn<T>& column, Fn&& fn)
      : world_(&world), column_(&column), fn_(std::move(fn)) {}

  void call(const Event& event) override { fn_(event); }

  /// The listener may disconnect itself, and then ends with the emission.
  void perform(Entity entity, void* value) override {
    SoleDeferral deferral(world_->queue);
    {
      const Signal::Emission emission(*signal);
      const Event event{.entity = entity, .value = value};
      if constexpr (hook == &Column::on_add) {
        add(event);
      } else if constexpr (hook == &Column::on_remove) {
        remove(event);
      } else {
        fn_(event);
      }
    }
    if constexpr (hook == &Column::on_add) {
      deferral.hand_over();
    } else {
      deferral.close();
    }
  }

 private:
  void add(const Event& event) {
    *static_cast<T*>(event.value) = T();
    Undo undo([this, entity = event.entity, before = world_->queue.nested_writes()] {
      FirstError later_errors;
      const bool heard = world_->queue.nested_writes() != before;
      take_back_row(*world_, *column_, entity, heard, later_errors);
    });
    fn_(event);
    undo.dismiss();
  }

  void remove(const Event& event) {
    ComponentColumn* const leaving = column_;
    const Undo erase([&] { column_->erase(event.entity); });
    const Departure departure(world_->queue, {event.entity, {&leaving, 1}});
    fn_(event);
  }

  World* world_;
  TypedColumn<T>* column_;
  Fn fn_;
};

/// The steps of an add that come after its soloist and the write.
void finish_add_slowly(World& world, ComponentColumn& column, Entity entity);
inline void finish_add(World& world, ComponentColumn& column, Entity entity) {
  if (!column.on_set.empty() || !world.queue.empty())
    return finish_add_slowly(world, column, entity);
  SoleDeferral(world.queue).close();
}

/// Connects `fn(event)`.
template <Signal Column::* hook, PlainData T, class Fn>
Connection add_soloist(World& world, TypedColumn<T>& column, Fn fn) {
  world.queue.check_writable("a new listener");
  std::unique_ptr<Listener> listener(new TypedSoloist<hook, T, Fn>(world, column, std::move(fn)));
  return (column.*hook).add(std::move(listener), Role::listener);
}

}  // namespace tarn::detail
