// A ledger with some of everything that a save holds. The fuzzers use it too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/io.hpp>

#include "io/hero.hpp"

namespace tarn::test::saved {

enum class Faction : std::uint8_t { Player, Enemy };  // NOLINT(*-identifier-naming)
BOOST_DESCRIBE_ENUM(Faction, Player, Enemy)

struct Vector {
  float x, y, z;
};
BOOST_DESCRIBE_STRUCT(Vector, (), (x, y, z))

// NOLINTBEGIN(*-identifier-naming): the names are those of the prefab files
struct Identity {
  std::string name;
  Faction entityType = Faction::Player;
};
BOOST_DESCRIBE_STRUCT(Identity, (), (name, entityType))

struct Position {
  Vector position;
};
BOOST_DESCRIBE_STRUCT(Position, (), (position))

struct Health {
  float maxHealth = 100;
  float currentHealth = 100;
  bool invulnerable = false;
};
BOOST_DESCRIBE_STRUCT(Health, (), (maxHealth, currentHealth, invulnerable))
// NOLINTEND(*-identifier-naming)

struct Tree {
  std::int16_t leaf = 0;
  std::vector<Tree> branches{};
};
BOOST_DESCRIBE_STRUCT(Tree, (), (leaf, branches))

struct Mixed {
  std::int8_t small = 0;
  std::int64_t low = 0;
  std::uint64_t high = 0;
  double real = 0;
  std::string text{};
  std::array<std::uint16_t, 2> pair{};
  std::vector<Entity> friends{};
  std::optional<Entity> target{};
  std::optional<std::optional<std::int32_t>> maybe{};
  Faction faction = Faction::Player;
  Tree tree{};
};
BOOST_DESCRIBE_STRUCT(Mixed, (),
                      (small, low, high, real, text, pair, friends, target, maybe, faction, tree))

struct Team {
  using tarn_storage = PooledComponent<Team>;
  std::string name;
  Entity leader{};
};
BOOST_DESCRIBE_STRUCT(Team, (), (name, leader))

/// A relation, and under the same name a resource.
struct Likes {
  std::int32_t amount = 0;
};
BOOST_DESCRIBE_STRUCT(Likes, (), (amount))

struct Frozen {};

/// The types above are reflected in it, and nothing else has been done.
[[nodiscard]] Ledger empty_ledger();
/// What files/version1.json and files/version1.tarn hold. It must never change.
[[nodiscard]] Ledger sample_ledger();
/// The same for version 2: that, and a `Hero`, a `Chain` and 60 entities in order.
[[nodiscard]] Ledger later_sample_ledger();
/// That, without the `Chain`.
[[nodiscard]] Ledger copyable_sample_ledger();
/// That, after some of every kind of change.
[[nodiscard]] Ledger edited_sample_ledger();

[[nodiscard]] std::string saved_as(Format format, const Ledger& ledger, const Limits& limits = {});

// What the fuzzers and the mutation test do with each input. They return whether it was accepted,
// and throw `std::logic_error` if a refusal changed the ledger or what was accepted does not hold.

bool try_save(std::string_view bytes);
bool try_prefab(std::string_view bytes);
/// For `copyable_sample_ledger`.
bool try_patch(std::string_view bytes);
/// What is between the size and the checksum in the bytes of a patch, and the way back.
[[nodiscard]] std::string body_of(const Patch& patch);
[[nodiscard]] std::string sealed_patch(std::string_view body);
/// The same bytes with the checksum that they should have, so that a mutation gets past it.
[[nodiscard]] std::string resealed(std::string bytes);

}  // namespace tarn::test::saved
