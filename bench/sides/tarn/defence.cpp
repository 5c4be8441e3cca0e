#include "sides/programs/defence.hpp"

#include <tarn/lifecycle.hpp>

template <>
struct tarn::storage_for<tarn::bench::defence::Look> {
  using type = PooledComponent<bench::defence::Look>;
};

namespace tarn::bench::defence {
namespace {

class TarnGame {
 public:
  static constexpr bool evolves = true;

  explicit TarnGame(const Input& input) : field_(input, Entity{}) {
    ledger_.on_add<Dead>([this](Entity creep) { field_.gold += ledger_.get<Breed>(creep).bounty; });
    for (std::size_t at = 0; at < kinds.size(); ++at) {
      prefabs_[at] = ledger_.create(Prefab{}, kinds[at].breed, kinds[at].health, kinds[at].look);
    }
    for (std::size_t at = 0; at < field_.towers(); ++at) {
      const Entity tower = ledger_.create(Field<Entity>::site(at));
      for (const Gun& gun : guns) parents_.add(ledger_.create(gun), tower);
    }
    for (int frame = 0; frame < opening_frames; ++frame) run();
  }

  void run() {
    advance_timers(ledger_, Seconds(step));
    launch_wave();
    ledger_.query<Place, const Breed>().each(march);
    ledger_.query<Health>().each(heal);
    scan();
    shoot();
    show_wounds();
    break_through();
    reap<Health>(ledger_, [](const Health& health) { return health.left <= 0; });
    ledger_.end_frame();
  }

  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = field_.gold + (field_.breaches << 32U);
    ledger_.query<const Place, const Health, const Look>().each(
        [&](Place place, Health health, Look look) { sum += digest(place, health, look.glyph); });
    return sum;
  }

 private:
  void launch_wave() {
    const std::size_t missing = field_.creeps + kinds.size() - ledger_.storage<Breed>().size();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      const auto pack = ledger_.instantiate_many(prefabs_[kind], pack_size(kind, missing));
      for (const Entity creep : pack) places_.set(creep, field_.next_gate());
      stagger<Place>(ledger_, pack, Seconds(step), wave_cycle);
    }
  }

  void scan() {
    field_.clear_radar();
    ledger_.query<const Place, With<Health>>().each(
        [this](Entity creep, Place place) { field_.spot(creep, place); });
  }

  void shoot() {
    ledger_.query<const Gun>().each([this](Entity turret, const Gun& gun) {
      const Entity target = field_.target(places_.get(parents_.target(turret)), gun);
      if (!target) return;
      healths_.get(target).left -= gun.damage;
      enable_after<Gun>(ledger_, turret, Seconds(gun.reload));
    });
  }

  void show_wounds() {
    ledger_.query<const Health, const Look>().each(
        [this](Entity creep, const Health& health, const Look& look) {
          if (newly_wounded(health, look.glyph == wounded.glyph)) [[unlikely]]
            looks_.intern(creep, wounded);
        });
  }

  void break_through() {
    ledger_.query<const Place, With<Health>>().each(
        [this, road = field_.road](Entity creep, Place place) {
          if (place.metres < road) [[likely]]
            return;
          ledger_.destroy(creep);
          ++field_.breaches;
        });
  }

  Field<Entity> field_;
  Ledger ledger_;
  StorageRef<Place> places_ = ledger_.storage<Place>();
  StorageRef<Health> healths_ = ledger_.storage<Health>();
  StorageRef<Look> looks_ = ledger_.storage<Look>();
  RelationRef<ChildOf> parents_ = ledger_.relation<ChildOf>();
  std::array<Entity, kinds.size()> prefabs_;
};

const Sides tarn_defence_sides{repeated<TarnGame>("defence", "tarn")};

}  // namespace
}  // namespace tarn::bench::defence
