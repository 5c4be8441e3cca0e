#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

template <class... Ts>
struct Listening : Populated<Ts...> {
  std::uint64_t calls = 0;

  using Populated<Ts...>::Populated;
  void listen(auto sink) { sink.template connect<&Listening::count>(*this); }
  void count(entt::registry& /*registry*/, entt::entity /*entity*/) { ++calls; }
  [[nodiscard]] std::uint64_t result() { return calls + World::result(); }
};

struct ListenAdd : Listening<> {
  explicit ListenAdd(const Input& given) : Listening(given) { listen(positions.on_construct()); }
  void run() {
    std::size_t i = 0;
    for (const entt::entity entity : entities) positions.emplace(entity, nth<Position>(i++));
  }
};

struct ListenSet : Listening<Position> {
  explicit ListenSet(const Input& given) : Listening(given) { listen(positions.on_update()); }
  void run() {
    std::size_t i = 0;
    for (const entt::entity entity : entities) {
      positions.patch(entity, [value = nth<Position>(++i)](Position& stored) { stored = value; });
    }
  }
};

struct ListenRemove : Listening<Position> {
  explicit ListenRemove(const Input& given) : Listening(given) { listen(positions.on_destroy()); }
  void run() {
    for (const entt::entity entity : entities) positions.remove(entity);
  }
};

const Sides listen_sides{
    once<ListenAdd>("listen_add", "EnTT"),
    repeated<ListenSet>("listen_set", "EnTT"),
    once<ListenRemove>("listen_remove", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
