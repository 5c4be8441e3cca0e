// The types of the tests that mix every feature, and a plain record of what an entity has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tarn/changes.hpp>
#include <tarn/io.hpp>
#include <tarn/keys.hpp>
#include <tarn/lifecycle.hpp>

namespace tarn::test::faults {

using Entities = std::vector<Entity>;

// Each type starts with an `int`, so that code which has only an id can read and edit it.

struct Health {
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Health, (), (x))

/// It owns memory, refers to an entity in three ways, and requires `Health`.
struct Name {
  static constexpr std::string_view usual = "too long to be stored inside the string";
  int x = 0;
  Entity rival{};
  std::string text{usual};
  std::map<Entity, std::variant<bool, Entity>> grudges{{rival, rival}};
};
BOOST_DESCRIBE_STRUCT(Name, (), (x, rival, text, grudges))

struct Team {
  using tarn_storage = PooledComponent<Team>;
  int x = 0;
  using tarn_index = EqualKey<&Team::x>;
};
BOOST_DESCRIBE_STRUCT(Team, (), (x))

/// Instances read it through their base.
struct Speed {
  using tarn_storage = StableComponent<Speed>;
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Speed, (), (x))

/// A relation, and a resource.
struct Likes {
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Likes, (), (x))

/// A relation that may form cycles, and whose sources die with their target.
struct Needs {};

/// The components. `mana` is made at run time.
enum Kind : std::uint8_t { health, name, team, speed, mana };
inline constexpr std::array kinds{health, name, team, speed, mana};

enum Bond : std::uint8_t { likes, needs, child_of, instance_of };
inline constexpr std::array bonds{likes, needs, child_of, instance_of};

[[nodiscard]] constexpr ComponentId id_of(Kind kind) { return ComponentId{kind}; }
[[nodiscard]] constexpr ComponentId id_of(Bond bond) {
  return ComponentId{std::uint32_t{kinds.size()} + bond};
}

/// Registers all of these in a new ledger, under those ids.
void register_cast(Ledger& ledger);

/// An entity's own value of one component.
struct Cell {
  int x = 0;
  Entity rival{};
  std::size_t pool = 0;  ///< equal for those that share one
  bool interned = false;
  bool enabled = true;
  int seconds_left = 0;  ///< 0 without a timer

  bool operator==(const Cell&) const = default;
};

struct Link {
  Entity to;
  int x = 0;

  bool operator==(const Link&) const = default;
};

/// All that one entity has.
struct Thing {
  std::array<std::optional<Cell>, kinds.size()> cells{};
  std::array<std::vector<Link>, bonds.size()> links{};
  bool enabled = true;
  bool prefab = false;

  bool operator==(const Thing&) const = default;
};

[[nodiscard]] Thing read_thing(const Ledger& ledger, Entity entity);
[[nodiscard]] std::string describe(const Thing& thing);

}  // namespace tarn::test::faults
