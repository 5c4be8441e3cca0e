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
  Dealer<entt::entity> dealer{this->entities, this->input};

  explicit Reintern(const Input& given) : Paintable<Sharing>(given) { this->paint(); }
  void run() {
    dealer.deal(this->palette, [this](auto span, const Material& value) {
      const auto component = this->sharing.acquire(value, span.size());
      for (const entt::entity entity : span) {
        this->sharing.assign(this->materials.get(entity), component);
      }
    });
  }
};

/// As tarn does it: every row is found before any is written, so that the cache misses overlap.
struct BatchedReintern : Reintern<ByIndex> {
  std::vector<Component*> rows;

  using Reintern::Reintern;
  void run() {
    dealer.deal(palette, [this](auto span, const Material& value) {
      const Component component = sharing.acquire(value, span.size());
      rows.resize(span.size());
      for (std::size_t at = 0; at < span.size(); ++at) {
        __builtin_prefetch(rows[at] = &materials.get(span[at]), 1);
      }
      for (Component* row : rows) sharing.assign(*row, component);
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
    repeated<BatchedReintern>("reintern", "batched"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
