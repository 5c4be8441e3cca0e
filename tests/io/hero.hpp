// A component with each kind of part that format version 1 could not hold.
#pragma once

#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/reflect/describe.hpp>

namespace tarn::test::saved {

enum class Harm : std::uint8_t { none = 0, fire = 1, ice = 2, acid = 4 };
BOOST_DESCRIBE_ENUM(Harm, none, fire, ice, acid)
inline void tarn_describe(Describe<Harm>& type) { type.flags(); }

/// A class with a private member, no `==` and no hash.
class Asset {
 public:
  Asset() = default;
  explicit Asset(std::string path) : path_(std::move(path)) {
    if (path_ == "missing") throw std::runtime_error("there is no such asset");
  }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};
inline void tarn_describe(Describe<Asset>& type) {
  type.saved_as(&Asset::path, [](std::string path) { return Asset(std::move(path)); });
}

/// As glm's vectors are made.
struct Point {
  Point() : Point(0, 0) {}
  Point(float across, float down) : x(across), y(down) {}
  union {
    float x, u;
  };
  union {
    float y, v;
  };
};
inline void tarn_describe(Describe<Point>& type) {
  type.field("x", &Point::x);
  type.field("y", &Point::y);
}

struct Idle {};
struct Chasing {
  Entity prey{};
  float speed = 1;
};
BOOST_DESCRIBE_STRUCT(Chasing, (), (prey, speed))

struct Hero {
  std::map<std::string, int> items{};
  std::unordered_map<Entity, float> threat{};
  boost::container::flat_map<std::pair<int, int>, std::string, std::greater<>> notes{};
  std::set<Harm> wards{};
  boost::unordered_flat_set<Entity> allies{};
  std::variant<Idle, Chasing, std::int32_t> state{};
  std::tuple<bool, std::string, Entity> last_words{};
  std::bitset<5> quests{};
  std::vector<bool> seen{};
  std::deque<Entity> queue{};
  std::chrono::milliseconds cooldown{};
  Harm resists = Harm::none;
  Asset portrait{};
  Point home{};
};
BOOST_DESCRIBE_STRUCT(Hero, (),
                      (items, threat, notes, wards, allies, state, last_words, quests, seen, queue,
                       cooldown, resists, portrait, home))

/// It cannot be copied, and contains itself in two ways.
struct Chain {
  int length = 0;
  std::unique_ptr<Chain> next{};
  std::map<int, std::unique_ptr<Chain>> forks{};
};
BOOST_DESCRIBE_STRUCT(Chain, (), (length, next, forks))

/// All its handles are `a` or `b`.
inline Hero make_hero(Entity a, Entity b) {
  return {.items = {{"sword", 1}, {"arrow", 30}},
          .threat = {{b, 0.5F}, {a, 2}},
          .notes = {{{1, 2}, "well"}, {{0, -1}, "cave"}},
          .wards = {Harm::ice, static_cast<Harm>(5)},
          .allies = {b},
          .state = Chasing{b, 3},
          .last_words = {true, "Run", a},
          .quests = 0b00101,
          .seen = {true, false},
          .queue = {b, a},
          .cooldown = std::chrono::milliseconds(1500),
          .resists = static_cast<Harm>(0x43),
          .portrait = Asset("hero.png"),
          .home = {1, 2}};
}

}  // namespace tarn::test::saved
