// Each copyable component is looked into, whether or not a program diffs it.
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <variant>

#include "fixture.hpp"

namespace tarn::test::changes::awkward {

/// Its `==` and its hash are declared, and the first does not compile for every `T`.
template <class T>
struct Wrapped {
  T held;
  bool operator==(const Wrapped& other) const { return held == other.held; }
  friend std::size_t hash_value(const Wrapped& /*value*/) { return 0; }
};

struct Undefined;
template <class T>
struct Holder {
  T held;
};

struct Odd {
  Wrapped<Padded> wrapped{};
  std::shared_ptr<Holder<Undefined>> pointer{};
#ifdef __GLIBCXX__  // libc++ cannot even copy it
  std::set<Padded> unordered{};
#endif
};

struct Volatile {
  volatile int number;
  char letter;
};

struct Bound {
  int first;
  char second;
};

/// Its `==` skips a member.
struct Weighed {
  std::string name;
  float weight;
  std::unordered_map<std::string, std::variant<int, std::string>> notes{};
  bool operator==(const Weighed& other) const { return name == other.name; }
  friend std::size_t hash_value(const Weighed& value) { return value.name.size(); }
};

struct Pointing {
  const char* text;
};

struct Part {
  Entity at;
  int health;
  int ammo;
};
BOOST_DESCRIBE_STRUCT(Part, (), (at, health))

struct Squad {
  Entity leader;
  std::map<Entity, std::optional<Entity>> targets;
  std::array<Entity, 1> others;
};

}  // namespace tarn::test::changes::awkward

template <>
struct std::tuple_size<tarn::test::changes::awkward::Bound> : std::integral_constant<int, 1> {};

namespace tarn::test::changes::awkward {

using Awkward = Pair;

TEST_F(Awkward, TypesStillCompileAndNoEqualityOfTheirOwnIsTrusted) {
  server.register_component<Odd>();
  server.register_component<Volatile>();
  server.register_component<Bound>();
  server.set(e[0], Weighed{"a", NAN, {{"x", 1}}});
  next();
  EXPECT_TRUE(next().empty());
  server.get<Weighed>(e[0]).weight = 1;
  EXPECT_FALSE(next().empty());
  server.get<Weighed>(e[0]).notes["x"] = "1";
  EXPECT_FALSE(next().empty());
}

TEST_F(Awkward, AHashTakesNoAddressAndSkipsNoMember) {
  reflect<Part>(server, "Part");
  server.set(e[0], Part{e[1], 1, 2});
  const std::uint64_t before = hash(server);
  server.get<Part>(e[0]).ammo = 3;
  EXPECT_NE(hash(server), before);
  server.set(e[0], Pointing{"text"});
  EXPECT_FALSE(next().empty());
  EXPECT_ERROR(hash(server), registration, "Pointing");
}

TEST_F(Awkward, ACopyRedirectsTheHandlesOfATypeThatIsNotReflected) {
  server.set(e[2], Squad{e[1], {{e[2], e[1]}}, {e[0]}});
  Ledger other;
  const Entities copies = other.copy_from(server, Entities{e[1], e[2]});
  const Squad& squad = other.get<Squad>(copies[1]);
  EXPECT_EQ(squad.leader, copies[0]);
  EXPECT_EQ(squad.targets.at(copies[1]), copies[0]);
  EXPECT_EQ(squad.others[0], Entity{});
}

TEST_F(Awkward, OfTheKeysThatACopyLeavesBehindTheLastCounts) {
  server.set(e[2], Squad{{}, {{e[0], std::nullopt}, {e[1], e[2]}}, {}});
  Ledger other;
  const Entity copy = other.copy_from(server, Entities{e[2]})[0];
  EXPECT_EQ(other.get<Squad>(copy).targets, (decltype(Squad::targets){{Entity{}, copy}}));
}

}  // namespace tarn::test::changes::awkward
