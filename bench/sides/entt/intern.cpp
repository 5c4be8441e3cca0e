#include "sides/entt/sharing.hpp"

namespace tarn::bench::with_entt {
namespace {

template <class Sharing>
struct Intern : Paintable<Sharing> {
  using Paintable<Sharing>::Paintable;
  void run() { this->paint(); }
};

/// One look-up for each span, as on tarn's side.
template <class Sharing>
struct Reintern : Paintable<Sharing> {
  std::vector<entt::entity> shuffled = in_random_order(this->entities, this->input);
  std::size_t round = 0;

  explicit Reintern(const Input& given) : Paintable<Sharing>(given) { this->paint(); }
  void run() {
    deal_materials(shuffled, this->palette, ++round, [this](auto span, const Material& value) {
      const auto component = this->sharing.acquire(value, span.size());
      for (const entt::entity entity : span) {
        this->sharing.assign(this->materials.get(entity), component);
      }
    });
  }
};

const Sides intern_sides{
    once<Intern<ByFlyweight>>("intern", "Flyweight"),
    once<Intern<BySharedPtr>>("intern", "shared_ptr"),
    once<Intern<ByIndex>>("intern", "index"),
    repeated<Reintern<ByFlyweight>>("reintern", "Flyweight"),
    repeated<Reintern<BySharedPtr>>("reintern", "shared_ptr"),
    repeated<Reintern<ByIndex>>("reintern", "index"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
