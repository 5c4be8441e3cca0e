#include <tarn/ledger/listeners.hpp>

namespace tarn::detail {

Connection connect(World& world, Signal& signal, ListenerOptions options,
                   std::unique_ptr<Listener> listener) {
  world.queue.check_not_frozen("a new listener");
  if (!options.skip_disabled) return signal.add(std::move(listener));
  return signal.connect([&world, listener = std::move(listener)](const Event& event) {
    if (!world.has_tag<Disabled>(event.entity)) listener->call(event);
  });
}

}  // namespace tarn::detail
