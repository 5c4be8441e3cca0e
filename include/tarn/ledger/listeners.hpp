// From a user's listener to one that takes an `Event`.
#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include <tarn/state/options.hpp>
#include <tarn/state/signal.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

Connection connect(World& world, Signal& signal, ListenerOptions options,
                   std::unique_ptr<Listener> listener);

/// Connects `fn(event)`.
template <class Fn>
Connection listen(World& world, Signal& signal, ListenerOptions options, Fn fn) {
  return connect(world, signal, options, detail::make_listener(std::move(fn)));
}

/// Connects `fn(entity, value)` or `fn(entity)`.
template <class T, Signal Column::* hook, class Fn>
Connection listen_to_value(World& world, ListenerOptions options, Fn fn) {
  constexpr bool takes_value = std::invocable<Fn&, Entity, Accessed<T>&>;
  constexpr bool fits = takes_value || std::invocable<Fn&, Entity>;
  static_assert(fits, "tarn: a listener takes (Entity) or (Entity, T&), with const T& if pooled");
  return listen(world, column_for<T>(world).*hook, options,
                [fn = std::move(fn)]([[maybe_unused]] const Event& event) mutable {
                  if constexpr (takes_value) {
                    fn(event.entity, *static_cast<Accessed<T>*>(event.value));
                  } else if constexpr (fits) {
                    fn(event.entity);
                  }
                });
}

/// Connects `fn(entity, incoming, stored)`.
template <class T, class Fn>
Connection listen_before_set(World& world, ListenerOptions options, Fn fn) {
  using Incoming = std::conditional_t<Pooled<T>, const T, T>;
  constexpr bool fits = std::invocable<Fn&, Entity, Incoming&, Accessed<T>&>;
  static_assert(fits,
                "tarn: a before_set listener takes (Entity, T& incoming, T& stored), with const T& "
                "if pooled");
  return listen(world, column_for<T>(world).before_set, options,
                [fn = std::move(fn)]([[maybe_unused]] const Event& event) mutable {
                  if constexpr (fits) {
                    fn(event.entity, *static_cast<Incoming*>(event.incoming),
                       *static_cast<Accessed<T>*>(event.value));
                  }
                });
}

/// Connects `fn()` or `fn(ledger)`.
template <class Fn>
Connection listen_to_ledger(World& world, Signal& signal, Fn fn) {
  return listen(world, signal, {}, [&world, fn = std::move(fn)](const Event&) mutable {
    if constexpr (std::invocable<Fn&>) {
      static_cast<void>(world);
      fn();
    } else {
      fn(*world.owner);
    }
  });
}

}  // namespace tarn::detail
