#include <cassert>
#include <vector>

#include <tarn/tarn.hpp>

struct Position {
  float x, y;
};

struct Health {
  int points = 100;
};

struct Team {
  using tarn_storage = tarn::PooledComponent<Team>;
  int colour;
};

namespace {

void a_hero() {
  tarn::Ledger ledger;
  const tarn::Entity hero = ledger.create(Position{1, 2});
  ledger.set(hero, Health{30});
  ledger.get<Health>(hero).points -= 10;
  ledger.remove<Position>(hero);
  assert(ledger.get<Health>(hero).points == 20 && !ledger.has<Position>(hero));
}

void entities() {
  tarn::Ledger ledger;
  const tarn::Entity hero = ledger.create(Position{1, 2}, Health{});
  const std::vector<tarn::Entity> crowd = ledger.create_many(1000, Position{}, Team{7});

  ledger.destroy(hero);
  const tarn::Entity heir = ledger.create(Health{});
  assert(heir.index() == hero.index() && heir != hero);
  assert(!ledger.alive(hero) && !ledger.has<Health>(hero));

  const auto teams = ledger.storage<Team>();
  teams.share(heir, crowd[0]);
  teams.set_shared(heir, {8});  // the whole crowd too
  assert(teams.get(crowd[999]).colour == 8 && teams.pool_count() == 1);

  ledger[heir].set(Position{3, 4}).modify<Health>([](Health& health) { health.points -= 10; });
  assert(ledger[heir].get<Health>().points == 90);
}

struct Hit {
  tarn::Entity victim;
  int amount;
};

struct Wounds {
  int total;
};

void deferral() {
  tarn::Ledger ledger;
  const tarn::Entity orc = ledger.create();
  ledger.create_many(3, Hit{orc, 10});

  int kills = 0;
  ledger.query<const Hit>().each([&](const Hit& hit) {
    if (Wounds* wounds = ledger.try_get<Wounds>(hit.victim)) {
      wounds->total += hit.amount;
    } else {
      ledger.set(hit.victim, Wounds{hit.amount});  // queued, and the next hit finds it
    }
    if (ledger.get<Wounds>(hit.victim).total >= 20) kills += ledger.destroy(hit.victim);
  });
  assert(kills == 1);  // of three hits of 10, two asked for it
  assert(!ledger.alive(orc));
}

}  // namespace

int main() {
  a_hero();
  entities();
  deferral();
}
