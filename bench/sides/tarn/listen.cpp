#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

template <class... Ts>
struct Listening : Populated<Ts...> {
  std::uint64_t calls = 0;

  using Populated<Ts...>::Populated;
  auto counter() {
    return [this](Entity /*entity*/, Position& /*value*/) { ++calls; };
  }
  [[nodiscard]] std::uint64_t result() { return calls + World::result(); }
};

struct ListenAdd : Listening<> {
  explicit ListenAdd(const Input& given) : Listening(given) { ledger.on_add<Position>(counter()); }
  void run() {
    std::size_t i = 0;
    for (const Entity entity : entities) positions.set(entity, nth<Position>(i++));
  }
};

struct ListenSet : Listening<Position> {
  explicit ListenSet(const Input& given) : Listening(given) { ledger.on_set<Position>(counter()); }
  void run() {
    std::size_t i = 0;
    for (const Entity entity : entities) positions.set(entity, nth<Position>(++i));
  }
};

struct ListenRemove : Listening<Position> {
  explicit ListenRemove(const Input& given) : Listening(given) {
    ledger.on_remove<Position>(counter());
  }
  void run() {
    for (const Entity entity : entities) positions.remove(entity);
  }
};

const Sides listen_sides{
    once<ListenAdd>("listen_add", "tarn"),
    repeated<ListenSet>("listen_set", "tarn"),
    once<ListenRemove>("listen_remove", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
