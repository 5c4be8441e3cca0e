#include "sides/programs/defence.hpp"

#include "sides/entt/world.hpp"

namespace tarn::bench::defence {
namespace {

using with_entt::Storage;

/// Into a fixed table, which needs no look-up and no use counts.
struct LookIndex {
  std::uint32_t index;
};
constexpr std::array all_looks{kinds[0].look, kinds[1].look, wounded};
constexpr LookIndex wounded_index{2};

struct Parent {
  entt::entity tower;
};
struct Waiting {
  double seconds;
};
/// The first frame in which the gun can fire, which needs no timer.
struct Loaded {
  long frame;
};

template <class Excluded, class... Owned>
using GroupWithout =
    decltype(std::declval<entt::registry&>().group<Owned...>(entt::get<>, entt::exclude<Excluded>));

/// Owning groups hold the guns and the creeps that have set out. With `by_hand`, the
/// plain loops go page by page, not through `each`.
template <bool by_hand>
class EnttGame {
 public:
  static constexpr bool evolves = true;
  static constexpr std::size_t max_size = with_entt::World::max_size * 100 / 103;

  explicit EnttGame(const Input& input) : field_(input, entt::null) {
    for (std::size_t at = 0; at < field_.towers(); ++at) {
      const entt::entity tower = registry_.create();
      places_.emplace(tower, Field<entt::entity>::site(at));
      for (const Gun& gun : guns) {
        const entt::entity turret = registry_.create();
        registry_.emplace<Gun>(turret, gun);
        registry_.emplace<Parent>(turret, tower);
        registry_.emplace<Loaded>(turret);
      }
    }
    for (int frame = 0; frame < opening_frames; ++frame) run();
  }

  [[gnu::flatten]] void run() {
    ++frame_;
    advance_timers();
    launch_wave();
    if constexpr (by_hand) {
      with_entt::by_pages(creeps_.size(), march, places_, registry_.storage<Breed>());
      with_entt::by_pages(healths_.size(), heal, healths_);
    } else {
      creeps_.each([](Place& place, Health&, Breed& breed, LookIndex&) { march(place, breed); });
      entt::basic_view(healths_).each(heal);
    }
    scan();
    shoot();
    creeps_.each([](Place&, Health& health, Breed&, LookIndex& look) {
      if (newly_wounded(health, look.index == wounded_index.index)) [[unlikely]]
        look = wounded_index;
    });
    break_through();
    bury();
  }

  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = field_.gold + (field_.breaches << 32U);
    creeps_.each([&](Place place, Health health, Breed, LookIndex look) {
      sum += digest(place, health, all_looks[look.index].glyph);
    });
    return sum;
  }

 private:
  void advance_timers() {
    for (auto&& [entity, timer] : waiting_.each()) {
      timer.seconds -= step;
      if (timer.seconds <= 1e-6) waiting_.erase(entity);
    }
  }

  void launch_wave() {
    const std::size_t missing = field_.creeps - healths_.size();
    for (std::uint32_t kind = 0; kind < kinds.size(); ++kind) {
      batch_.resize(pack_size(kind, missing));
      registry_.create(batch_.begin(), batch_.end());
      for (std::size_t at = 0; at < batch_.size(); ++at) {
        waiting_.emplace(batch_[at], static_cast<double>((at % wave_cycle) + 1) * step);
        places_.emplace(batch_[at], field_.next_gate());
      }
      registry_.insert(batch_.begin(), batch_.end(), kinds[kind].health);
      registry_.insert(batch_.begin(), batch_.end(), kinds[kind].breed);
      registry_.insert(batch_.begin(), batch_.end(), LookIndex{kind});
    }
  }

  void scan() {
    field_.clear_radar();
    creeps_.each([this](entt::entity creep, Place place, Health&, Breed&, LookIndex&) {
      field_.spot(creep, place);
    });
  }

  void shoot() {
    turrets_.each([this](const Gun& gun, Parent parent, Loaded& loaded) {
      if (frame_ < loaded.frame) return;
      const entt::entity target = field_.target(places_.get(parent.tower), gun);
      if (target == entt::null) return;
      healths_.get(target).left -= gun.damage;
      loaded.frame = frame_ + std::lround(gun.reload / step);
    });
  }

  void break_through() {
    batch_.clear();
    creeps_.each([this, road = field_.road](auto creep, Place place, Health&, Breed&, LookIndex&) {
      if (place.metres >= road) [[unlikely]]
        batch_.push_back(creep);
    });
    field_.breaches += batch_.size();
    registry_.destroy(batch_.begin(), batch_.end());
  }

  void bury() {
    batch_.clear();
    creeps_.each([this](auto creep, Place&, Health& health, Breed& breed, LookIndex&) {
      if (health.left > 0) [[likely]]
        return;
      field_.gold += breed.bounty;
      batch_.push_back(creep);
    });
    registry_.destroy(batch_.begin(), batch_.end());
  }

  Field<entt::entity> field_;
  entt::registry registry_;
  Storage<Place>& places_ = registry_.storage<Place>();
  Storage<Health>& healths_ = registry_.storage<Health>();
  Storage<Waiting>& waiting_ = registry_.storage<Waiting>();
  GroupWithout<Waiting, Place, Health, Breed, LookIndex> creeps_ =
      registry_.group<Place, Health, Breed, LookIndex>(entt::get<>, entt::exclude<Waiting>);
  with_entt::Group<Gun, Parent, Loaded> turrets_ = registry_.group<Gun, Parent, Loaded>();
  long frame_ = 0;
  std::vector<entt::entity> batch_;
};

const Sides entt_defence_sides{
    repeated<EnttGame<false>>("defence", "groups"),
    repeated<EnttGame<true>>("defence", "pages"),
};

}  // namespace
}  // namespace tarn::bench::defence
