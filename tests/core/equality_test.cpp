#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/core/equality.hpp>

#include "support/values.hpp"

namespace tarn::test::equality {

/// Its own `==` and `std::hash` ignore `cached`.
struct Keyed {
  int key;
  int cached;
  bool operator==(const Keyed& other) const { return key == other.key; }
};

}  // namespace tarn::test::equality

template <>
struct std::hash<tarn::test::equality::Keyed> {
  std::size_t operator()(const tarn::test::equality::Keyed& value) const noexcept {
    return static_cast<std::size_t>(value.key);
  }
};

namespace tarn::test::equality {

using detail::Comparable;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

template <Comparable T>
bool merges(const T& a, const T& b) {
  const bool same = detail::same_value(a, b);
  EXPECT_EQ(detail::same_value(b, a), same);
  EXPECT_TRUE(!same || detail::hash_of(a) == detail::hash_of(b)) << "equal values hash apart";
  return same;
}

/// Each value merges with a copy of itself, and with no other.
template <class T>
void expect_distinct(std::initializer_list<T> values) {
  for (const T& a : values) {
    const T copy = a;
    for (const T& b : values) {
      EXPECT_EQ(merges(copy, b), &a == &b)
          << "values " << &a - values.begin() << " and " << &b - values.begin();
    }
  }
}

/// Whether two values that `assign` writes over different rubbish merge.
template <class T>
bool merges_over_rubbish(void (*assign)(T&)) {
  alignas(T) unsigned char bytes[2][sizeof(T)];
  T* values[2]{};
  for (const int which : {0, 1}) {
    values[which] = ::new (bytes[which]) T;
    std::memset(bytes[which], which == 0 ? 0xA5 : 0x5A, sizeof(T));
    assign(*values[which]);
  }
  return merges(*values[0], *values[1]);
}

enum class Kind : std::uint8_t { rock, water };

TEST(Equality, ComparesNumbersEnumsEntitiesAndStrings) {
  expect_distinct({0, 1, -1});
  expect_distinct({false, true});
  expect_distinct({Kind::rock, Kind::water});
  expect_distinct({Entity{}, Entity(1), Entity(1, 1)});
  expect_distinct<std::string>({"", "a", std::string(100, 'a')});
}

TEST(Equality, ComparesFloatsByBitPattern) {
  expect_distinct({0.0F, -0.0F, nan, -nan, std::bit_cast<float>(0x7FC0'0001U)});
  expect_distinct({0.0, -0.0, double{nan}});
  expect_distinct<long double>({0.0L, -0.0L, nan, 1.0L});
}

TEST(Equality, ComparesFloatsByBitPatternInsideStandardTypes) {
  expect_distinct<std::vector<float>>({{}, {0.0F}, {-0.0F}, {nan}, {0.0F, 0.0F}});
  expect_distinct<std::array<float, 2>>({{0.0F, 0.0F}, {0.0F, -0.0F}, {nan, 0.0F}});
  expect_distinct<std::optional<float>>({std::nullopt, 0.0F, -0.0F, nan});
  expect_distinct<std::variant<int, float>>({0, 0.0F, -0.0F, nan});
  expect_distinct<std::pair<char, float>>({{'a', 0.0F}, {'a', -0.0F}, {'b', nan}});
  expect_distinct<std::tuple<float, Kind>>({{nan, Kind::rock}, {nan, Kind::water}});
  expect_distinct<std::vector<bool>>({{}, {true}, {false}, {true, false}});
}

struct Inner {
  float weight;
  std::string label;
};

struct Record {
  int count = 0;
  Kind kind = Kind::rock;
  Entity owner = Entity{};
  std::string name = "unnamed";
  std::array<short, 2> pair = {};
  std::vector<Inner> list = {};
  Inner inner = {};
};

TEST(Equality, SeesEveryFieldOfAnAggregate) {
  expect_distinct<Record>({
      {},
      {.count = 1},
      {.kind = Kind::water},
      {.owner = Entity(0)},
      {.name = "x"},
      {.pair = {0, 1}},
      {.list = {{0.0F, ""}}},
      {.list = {{-0.0F, ""}}},
      {.inner = {nan, ""}},
      {.inner = {0.0F, "x"}},
  });
}

struct Padded {
  char tag;
  double value;
  short tail;
};

struct Bits {
  unsigned low : 3;
  unsigned high : 7;
};

struct PaddedInside {
  std::array<Padded, 1> items;
  long double wide;
  std::array<int, 0> nothing;
};

TEST(Equality, IgnoresPadding) {
  EXPECT_TRUE(merges_over_rubbish<Padded>([](Padded& padded) {
    padded.tag = 'a';
    padded.value = 1.5;
    padded.tail = 2;
  }));
  EXPECT_TRUE(merges_over_rubbish<Bits>([](Bits& bits) {
    bits.low = 1;
    bits.high = 2;
  }));
  EXPECT_TRUE(merges_over_rubbish<PaddedInside>([](PaddedInside& outer) {
    outer.items[0].tag = 'a';
    outer.items[0].value = 1.5;
    outer.items[0].tail = 2;
    outer.wide = 3;
  }));
  expect_distinct<Padded>({{'a', 0, 0}, {'b', 0, 0}, {'a', -0.0, 0}, {'a', 0, 1}});
  expect_distinct<Bits>({{0, 0}, {1, 0}, {0, 64}});
}

struct Matrix {
  float cells[2][2];
};

struct PaddedArray {
  char letters[3];
  int number;
  std::string names[2];
};

TEST(Equality, SeesEveryElementOfACArray) {
  expect_distinct<Matrix>({{}, {{{0, 0}, {0, -0.0F}}}, {{{nan, 0}, {0, 0}}}});
  expect_distinct<PaddedArray>({{}, {{0, 0, 1}, 0, {}}, {{}, 1, {}}, {{}, 0, {"", "x"}}});
}

struct Tree {
  int value;
  std::vector<Tree> children;
};

struct Required {
  NoDefault<> first;
  int second;
};

TEST(Equality, TakesRecursiveEmptyAndUndefaultableTypes) {
  expect_distinct<Tree>({{1, {}}, {1, {{2, {}}}}, {1, {{3, {}}}}});
  expect_distinct<Required>({{NoDefault<>(1), 1}, {NoDefault<>(2), 1}, {NoDefault<>(1), 2}});
  EXPECT_TRUE(merges(Empty<>{}, Empty<>{}));
}

struct Rounded {
  int value;
  bool operator==(const Rounded& other) const { return value / 10 == other.value / 10; }
  friend std::size_t hash_value(Rounded rounded) {
    return static_cast<std::size_t>(rounded.value / 10);
  }
};

struct HoldsRounded {
  Rounded rounded;
  int exact;
};

TEST(Equality, UsesATypesOwnOperatorWhenItHasAHashToo) {
  EXPECT_TRUE(merges(Keyed{1, 2}, Keyed{1, 3}));
  EXPECT_FALSE(merges(Keyed{1, 2}, Keyed{2, 2}));
  EXPECT_TRUE(merges(Rounded{11}, Rounded{12}));
  EXPECT_TRUE(merges(HoldsRounded{{11}, 1}, HoldsRounded{{12}, 1}));
  EXPECT_FALSE(merges(HoldsRounded{{11}, 1}, HoldsRounded{{11}, 2}));
}

struct OnlyEquals {
  float value;
  bool operator==(const OnlyEquals&) const = default;
};

TEST(Equality, GoesByFieldsWhenATypeHasAnOperatorButNoHash) {
  expect_distinct<OnlyEquals>({{0.0F}, {-0.0F}, {nan}});
}

struct Target : Entity {
  int priority;
};

struct LabelledRounded : Rounded {
  std::string label;
};

TEST(Equality, DoesNotTrustAnOperatorThatOnlySeesTheBaseClass) {
  expect_distinct<Target>({{Entity(1), 1}, {Entity(1), 2}, {Entity(2), 1}});
  static_assert(!Comparable<LabelledRounded>);
}

class Private {
  [[maybe_unused]] int secret_ = 0;
};
struct HoldsPrivate {
  int number;
  std::vector<Private> hidden;
};
struct HoldsFunction {
  std::function<void()> call;
};
union Either {
  char small;
  double large;
};

static_assert(!Comparable<Private> && !Comparable<HoldsPrivate> && !Comparable<HoldsFunction>);
static_assert(!Comparable<Either> && !Comparable<std::map<int, Private>>);

TEST(Equality, LooksIntoMapsAndBoxesWhateverTheirOrderAndAddress) {
  using Prices = std::unordered_map<int, float>;
  Prices roomy(1000);
  for (int key = 20; key-- != 0;) roomy[key] = 0.0F;
  Prices tight;
  for (int key = 0; key < 20; ++key) tight[key] = 0.0F;
  EXPECT_TRUE(detail::same_value(roomy, tight));
  EXPECT_EQ(detail::hash_of(roomy), detail::hash_of(tight));
  tight[7] = -0.0F;
  EXPECT_FALSE(detail::same_value(roomy, tight));

  EXPECT_TRUE(detail::same_value(std::make_unique<int>(1), std::make_unique<int>(1)));
  EXPECT_FALSE(detail::same_value(std::make_unique<int>(1), std::make_unique<int>(2)));
  EXPECT_FALSE(detail::same_value(std::make_unique<int>(0), std::unique_ptr<int>()));
  EXPECT_FALSE(detail::same_value(std::make_unique<Private>(), std::make_unique<Private>()));
}

TEST(Equality, SpreadsSimilarValuesOverTheLowBitsOfTheHash) {
  std::set<std::uint32_t> of_ints;
  std::set<std::uint32_t> of_structs;
  for (int n = 0; n < 1024; ++n) {
    of_ints.insert(detail::hash_of(n << 12) % 1024);
    of_structs.insert(detail::hash_of(Padded{'a', n * 0.5, 0}) % 1024);
  }
  // Random hashes would fill 647 of the 1,024 buckets.
  EXPECT_GT(of_ints.size(), 550U);
  EXPECT_GT(of_structs.size(), 550U);
}

}  // namespace tarn::test::equality
