// A scripted simulation, whose state must have one hash on any compiler and any number of threads.
// It counts in integers, and its hash covers handles, row order and pool ids as well as values.
#include <array>
#include <cstdint>

#include <gtest/gtest.h>

#include <tarn/lifecycle.hpp>
#include <tarn/schedule.hpp>

#include "support/thread_executor.hpp"

namespace tarn::test::determinism {

using Word = std::uint64_t;

/// Depends on the order of its calls.
constexpr Word mix(Word hash, Word value) {
  hash = (hash ^ value) * 0x9E37'79B9'7F4A'7C15U;
  return hash ^ (hash >> 29U);
}

struct Place {
  Word value;
};
struct Energy {
  Word value;
};
struct Tribe {
  using tarn_storage = PooledComponent<Tribe>;
  Word value;
};
struct Memories {
  Word value;
};
struct Census {
  Word value;
};
struct Seed {
  Entity prefab;
};

void wander(const Query<Place, const Tribe>& cells) {
  cells.par_each(
      [](Place& place, const Tribe& tribe) { place.value = mix(place.value, tribe.value); });
}

void tire(const Query<Energy>& cells) {
  cells.par_each([](Entity cell, Energy& energy, Commands& commands) {
    if (--energy.value == 0) commands.destroy_later(cell);
  });
}

void act(const Query<const Place, const Energy>& cells, RelationRef<const ChildOf> parents,
         Resource<const Seed> seed) {
  cells.par_each([&](Entity cell, const Place& place, const Energy& energy, Commands& commands) {
    const Word luck = place.value >> 8U;
    switch (place.value % 24) {
      case 0:
      case 1:
        commands.instantiate(seed->prefab, Place{luck}, Energy{4 + (luck % 20)})
            .then([cell, luck](EntityRef born) {
              if (luck % 3 != 0 || !born.ledger().alive(cell)) return;
              born.ledger().relation<ChildOf>().add(born, cell);
            });
        break;
      case 2:
        commands.intern(cell, Tribe{luck % 9});
        break;
      case 3:
        commands.share<Tribe>(cell, parents.target(cell));
        break;
      case 4:
        enable_after<Energy>(commands, cell, Seconds(static_cast<double>(luck % 4)));
        break;
      case 5:
        commands.set(cell, Memories{luck});
        break;
      case 6:
        commands.remove<Memories>(cell);
        break;
      case 7:
        if (energy.value < 4) commands.destroy(cell);
        break;
      default:
        commands.modify<Place>(parents.target(cell),
                               [luck](Place& theirs) { theirs.value = mix(theirs.value, luck); });
    }
  });
}

void remember(const Query<Memories, const Place>& cells) {
  cells.each([](Memories& memories, const Place& place) {
    memories.value = mix(memories.value, place.value);
  });
}

void count_tribes(const Query<const Energy>& cells, Resource<Census> census) {
  cells.each_pool<Tribe>([&](const Tribe& tribe, auto members) {
    census->value = mix(mix(census->value, tribe.value), members.count());
  });
}

void immigrate(Ledger& ledger, Resource<const Census> census) {
  ledger.create(Place{census->value}, Energy{9}, Tribe{census->value % 9});
}

template <class T>
Word hash_rows(Word hash, const Ledger& ledger) {
  const auto storage = ledger.storage<T>();
  for (std::size_t row = 0; row < storage.size(); ++row) {
    const Entity entity = storage.entity_at(row);
    hash = mix(mix(hash, entity.index()), entity.generation());
    hash = mix(mix(hash, storage.value_at(row).value), ledger.enabled<T>(entity) ? 1 : 0);
    hash = mix(hash, ledger.relation<ChildOf>().target(entity).index());
    if constexpr (Pooled<T>) {
      for (const char letter : to_string(storage.pool(row))) {
        hash = mix(hash, static_cast<unsigned char>(letter));
      }
    }
  }
  return hash;
}

class Simulation {
 public:
  explicit Simulation(std::size_t threads) : executor_(threads) {
    ledger.set_executor(executor_);
    ledger.resources().set(Census{0});
    ledger.resources().set(Seed{ledger.create(Tribe{1}, Prefab{})});
    for (Word cell = 0; cell < 400; ++cell) {
      ledger.create(Place{cell}, Energy{5 + (cell % 30)}, Tribe{cell % 5});
    }
    schedule_.stage("live")
        .add("wander", wander)
        .add("tire", tire)
        .add("act", act)
        .add("remember", remember)
        .add("count", count_tribes)
        .add("immigrate", immigrate);
    schedule_.stage("settle").add("remember", remember).add("count", count_tribes);
  }

  void run(int frames) {
    for (; frames != 0; --frames) schedule_.run(ledger, Seconds(1));
  }

  [[nodiscard]] Word hash() const {
    ledger.validate();
    Word hash = ledger.resources().get<Census>().value;
    hash = hash_rows<Energy>(hash_rows<Place>(hash, ledger), ledger);
    return hash_rows<Memories>(hash_rows<Tribe>(hash, ledger), ledger);
  }

  Ledger ledger;

 private:
  ThreadExecutor executor_;
  Schedule schedule_;
};

constexpr int frames = 40;
/// A change to this number is a change to the order of something that users can see.
constexpr Word final_hash = 0x7CA2630EDA9F61E6U;

TEST(Determinism, OneTwoAndEightThreadsGiveTheSameState) {
  for (const std::size_t threads : {1U, 2U, 8U}) {
    Simulation simulation(threads);
    simulation.run(frames);
    EXPECT_EQ(simulation.hash(), final_hash) << threads << " threads";
    EXPECT_GT(simulation.ledger.size(), 100U);
  }
}

TEST(Determinism, RewindingAndReplayingGivesTheSameState) {
  Simulation simulation(2);
  Checkpoint checkpoint;
  for (int frame = 0; frame < frames; frame += 8) {
    simulation.ledger.checkpoint(checkpoint);
    const Word before = simulation.hash();
    simulation.ledger.create(Place{1}, Energy{50}, Tribe{7});  // a prediction that proves wrong
    simulation.run(3);
    simulation.ledger.restore(checkpoint);
    ASSERT_EQ(simulation.hash(), before);
    simulation.run(8);
  }
  EXPECT_EQ(simulation.hash(), final_hash);

  Simulation elsewhere(8);
  elsewhere.ledger.restore(checkpoint);
  elsewhere.run(8);
  EXPECT_EQ(elsewhere.hash(), final_hash);
}

}  // namespace tarn::test::determinism
