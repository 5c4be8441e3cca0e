// A save holds everything and loads again, or it is refused.
#include <cfenv>
#include <random>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include <tarn/core/float_mode.hpp>

#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::whole {
namespace {

/// What a save of one such value is refused with, or nothing.
template <class T>
std::string refusal() {
  Ledger ledger;
  reflect<T>(ledger, "It");
  static_cast<void>(saved_as(Format::binary, ledger));  // without values it is no obstacle
  ledger.add<T>(ledger.create());
  try {
    static_cast<void>(saved_as(Format::binary, ledger));
    return "";
  } catch (const Error& error) {
    return error.code() == ErrorCode::registration ? error.what() : "another error";
  }
}

struct Socket {
  static constexpr bool tarn_transient = true;
  int number = 0;
};

TEST(WholeSaves, RefuseATypeThatIsNeitherReflectedNorTransient) {
  const Scratch scratch;
  const auto path = scratch.write("game", "the good save");
  std::array ledgers{empty_ledger(), empty_ledger(), empty_ledger()};
  ledgers[0].create(Vector{});
  ledgers[1].relation<Vector>().add(ledgers[1].create(), ledgers[1].create());
  ledgers[2].resources().set(Vector{});
  for (const Ledger& ledger : ledgers) {
    EXPECT_ERROR(save(ledger, path), registration, "Vector", "BOOST_DESCRIBE_STRUCT(",
                 "tarn::reflect<", "tarn_transient = true");
  }
  EXPECT_EQ(contents_of(path), "the good save");

  Ledger ledger = empty_ledger();
  const Entity entity = ledger.create(Socket{1}, Health{7});
  ledger.register_relation<Socket>();
  ledger.relation<Socket>().add(entity, entity);
  by_id::add(ledger, entity,
             by_id::register_component(ledger, {.name = "Cache", .transient = true}));
  EXPECT_TRUE(ledger.clone().has<Socket>(entity));
  save(ledger, path);
  load(ledger, path, {.strict = true});
  EXPECT_EQ(by_id::components_of(ledger, entity), std::vector{ledger.storage<Health>().id()});
}

struct Half {
  int kept, forgotten;
};
BOOST_DESCRIBE_STRUCT(Half, (), (kept))
struct InPadding {
  double kept;
  char also, forgotten;
};
BOOST_DESCRIBE_STRUCT(InPadding, (), (kept, also))
struct Built {
  explicit constexpr Built(int first = 0) : kept(first) {}
  int kept;
  char also = 0, forgotten = 0;
};
BOOST_DESCRIBE_STRUCT(Built, (), (kept, also))
class Closed {
  std::string kept_;
  std::string forgotten_;
  BOOST_DESCRIBE_CLASS(Closed, (), (), (), (kept_))
};
struct Holder {
  std::map<int, std::optional<Half>> halves;
};
BOOST_DESCRIBE_STRUCT(Holder, (), (halves))
struct Small {
  char forgotten;
};
struct ForgetsItsBase : Small {
  double kept;
};
BOOST_DESCRIBE_STRUCT(ForgetsItsBase, (), (kept))
struct Flattened : Vector {
  bool kept, forgotten;
};
BOOST_DESCRIBE_STRUCT(Flattened, (), (x, y, z, kept))
struct Maybe {
  double kept;
  char also;
  std::optional<Idle> forgotten;
};
BOOST_DESCRIBE_STRUCT(Maybe, (), (kept, also))
struct OnAHalf : InPadding {};
BOOST_DESCRIBE_STRUCT(OnAHalf, (InPadding), ())

TEST(WholeSaves, RefuseAMemberThatTheDescriptionLeavesOut) {
  for (const auto& [message, culprit] : {std::pair(refusal<Half>(), "Half"),
                                         {refusal<InPadding>(), "InPadding"},
                                         {refusal<Built>(), "Built"},
                                         {refusal<Closed>(), "Closed"},
                                         {refusal<Holder>(), "Half"},
                                         {refusal<ForgetsItsBase>(), "ForgetsItsBase"},
                                         {refusal<Flattened>(), "Flattened"},
                                         {refusal<Maybe>(), "Maybe"},
                                         {refusal<OnAHalf>(), "InPadding"}}) {
    EXPECT_NE(message.find(std::string(culprit) + " has a member"), std::string::npos)
        << culprit << ": " << message;
    EXPECT_NE(message.find("type.not_saved("), std::string::npos);
  }

  Layout layout{.size = 8, .fields = {{"kept", &type_of<int>()}}};
  Ledger ledger;
  by_id::add(ledger, ledger.create(),
             by_id::register_component(ledger, {.name = "Raw", .layout = layout}));
  EXPECT_ERROR(saved_as(Format::json, ledger), registration, "Raw", "others_not_saved");
  ledger = Ledger();
  layout.others_not_saved = true;
  by_id::add(ledger, ledger.create(),
             by_id::register_component(ledger, {.name = "Raw", .layout = layout}));
  EXPECT_NE(saved_as(Format::json, ledger).find("kept"), std::string::npos);
}

struct Marked {
  int kept = 0;
  std::vector<int*> cache{};
};
BOOST_DESCRIBE_STRUCT(Marked, (), (kept))
void tarn_describe(Describe<Marked>& type) { type.not_saved(&Marked::cache); }
struct OnAMarked : Marked {
  char more;
};
BOOST_DESCRIBE_STRUCT(OnAMarked, (Marked), (more))
struct MarksItsBase : Half {
  int listed = 0;
};
BOOST_DESCRIBE_STRUCT(MarksItsBase, (Half), (listed))
void tarn_describe(Describe<MarksItsBase>& type) {
  type.not_saved(&Half::forgotten, &MarksItsBase::listed);
}
struct Bits {
  int kept;
  unsigned dirty : 1;
};
BOOST_DESCRIBE_STRUCT(Bits, (), (kept))
void tarn_describe(Describe<Bits>& type) { type.others_not_saved(); }
struct Spaced : Frozen {
  char a;
  alignas(32) float b[3];
  [[no_unique_address]] Idle nothing;
};
BOOST_DESCRIBE_STRUCT(Spaced, (), (a, b))
struct Virtual {
  Virtual() = default;
  Virtual(const Virtual&) = default;
  Virtual& operator=(const Virtual&) = default;
  virtual ~Virtual() = default;
  char kept = 0;
};
BOOST_DESCRIBE_STRUCT(Virtual, (), (kept))

TEST(WholeSaves, TakeMarkedMembersPaddingAndEmptyParts) {
  EXPECT_EQ(refusal<MarksItsBase>(), "");
  EXPECT_EQ(type_of<MarksItsBase>().fields().size(), 1U);
  EXPECT_EQ(refusal<Marked>() + refusal<OnAMarked>() + refusal<Bits>() + refusal<Spaced>() +
                refusal<Virtual>(),
            "");
}

struct Base {
  int level = 0;
};
BOOST_DESCRIBE_STRUCT(Base, (), (level))
struct Derived : Base {
  int level = 0;  // NOLINT(clang-diagnostic-shadow-field)
};
BOOST_DESCRIBE_STRUCT(Derived, (Base), (level))

TEST(WholeSaves, HoldAFieldThatAnotherHides) {
  for (const Format format : both_formats) {
    Ledger ledger;
    reflect<Derived>(ledger, "Derived");
    const Entity entity = ledger.create(Derived{{1}, 2});
    load(ledger, bytes_of(saved_as(format, ledger)), {.strict = true});
    EXPECT_EQ(to_json({type_of<Derived>(), &ledger.get<Derived>(entity)}),
              R"({"Base::level": 1, "level": 2})");
  }
}

Ledger with_a_tree(int depth) {
  Ledger ledger = empty_ledger();
  Tree* tree = &ledger.get<Mixed>(ledger.create(Mixed{})).tree;
  for (int level = 0; level < depth; ++level) tree = &tree->branches.emplace_back();
  return ledger;
}

TEST(WholeSaves, AreRefusedJustWhereTheLoadWouldBeAndLeaveTheOldOne) {
  const Scratch scratch;
  for (const Format format : both_formats) {
    const auto path = scratch.write("game", "the good save");
    std::vector<std::byte> bytes(3);
    EXPECT_ERROR(save(with_a_tree(200), path, {format}), out_of_range, "Mixed", "Limits::depth");
    EXPECT_ERROR(save(with_a_tree(200), bytes, {format}), out_of_range, "Limits::depth");
    EXPECT_ERROR((save(sample_ledger(), path, {.format = format, .limits = {.file_bytes = 900}})),
                 out_of_range, "Limits::file_bytes");
    EXPECT_ERROR((save(sample_ledger(), bytes, {.format = format, .limits = {.file_bytes = 900}})),
                 out_of_range, "Limits::file_bytes");
    EXPECT_EQ(contents_of(path), "the good save");
    EXPECT_EQ(bytes.size(), 3U);
    EXPECT_EQ(scratch.count(), 1);
  }
}

TEST(WholeSaves, AreWrittenUnderAnyLimitsExactlyIfTheyLoadUnderThem) {
  Ledger sparse = empty_ledger();
  for (const Entity entity : sparse.create_many(3000, Frozen{})) {
    if (entity.index() % 100 == 0) sparse.set(entity, Team{"a"}, Mixed{});
  }
  const std::array ledgers{later_sample_ledger(), with_a_tree(5), std::move(sparse)};
  std::mt19937 random(15);
  const auto throws = [](const auto& call) {
    try {
      return call(), false;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::out_of_range) << error.what();
      return true;
    }
  };
  int refused = 0;
  for (const Ledger& ledger : ledgers) {
    for (const Format format : both_formats) {
      const std::string bytes = saved_as(format, ledger);
      for (int round = 0; round < 30; ++round) {
        Limits limits;
        if (round % 5 == 0) limits.depth = 3 + (random() % 20);
        if (round % 5 == 1) limits.types = random() % 60;
        if (round % 5 == 2) limits.value_bytes = limits.fields = 1U << (random() % 11);
        if (round % 5 >= 3)
          limits = {.memory_bytes = 1U << (random() % 21), .memory_per_byte = random() % 4};
        Ledger target = empty_ledger();
        const bool fails = throws([&] { load(target, bytes_of(bytes), {.limits = limits}); });
        EXPECT_EQ(throws([&] { return saved_as(format, ledger, limits); }), fails) << round;
        refused += fails ? 1 : 0;
      }
    }
  }
  EXPECT_TRUE(refused > 30 && refused < 150) << refused;
}

TEST(WholeSaves, OfRareTypesFarApartLoadWithTheDefaultLimits) {
  Ledger ledger;
  const std::vector<Entity> all = ledger.create_many(400'000);
  for (std::size_t type = 0; type < 100; ++type) {
    const ComponentId id = by_id::register_component(ledger, {.name = std::to_string(type)});
    for (std::size_t at = type; at < all.size(); at += 4096) by_id::add(ledger, all[at], id);
  }
  load(ledger, bytes_of(saved_as(Format::binary, ledger)));
  EXPECT_EQ(by_id::holders(ledger, by_id::component(ledger, "99")).size(), 98U);
}

TEST(WholeSaves, RemoveOnlyAResourceThatTheWriterKnewAndLacked) {
  for (const Format format : both_formats) {
    Ledger old;
    reflect<Likes>(old, "Likes");
    Ledger tool;
    load(tool, bytes_of(saved_as(format, old)), {.open_unknown_types = true});
    for (const Ledger* writer : {&old, &tool}) {
      Ledger ledger = empty_ledger();
      ledger.resources().set(Likes{1});
      ledger.resources().set(Health{2});
      load(ledger, bytes_of(saved_as(format, *writer)), {.strict = true});
      EXPECT_FALSE(ledger.resources().has<Likes>());
      EXPECT_EQ(ledger.resources().get<Health>().maxHealth, 2);
    }
  }
}

TEST(WholeSaves, KeepEveryBitInAnyFloatingPointMode) {
#if defined(FE_DOWNWARD) && !defined(__wasm__)
  Ledger ledger = empty_ledger();
  const Entity entity = ledger.create(Health{1e-40F, 0.1F}, Mixed{.real = 5e-324});
  const std::string expected = saved_as(Format::json, ledger);
  const detail::FloatMode usual;
  std::fesetround(FE_DOWNWARD);
#ifdef __SSE__
  _mm_setcsr(_mm_getcsr() | 0x8040U);  // flush to zero, and take tiny numbers for zero
#endif
  load(ledger, bytes_of(saved_as(Format::json, ledger)));
  const std::string written = saved_as(Format::json, ledger);
  const Entity prefab =
      load_prefab(ledger, bytes_of(R"({"components": {"Health": [1e-40, 0.1]}})")).entity;
  const int mode = std::fegetround();
  usual.adopt();
  EXPECT_EQ(mode, FE_DOWNWARD);
  EXPECT_EQ(written, expected);
  EXPECT_TRUE(detail::same_value(ledger.get<Health>(prefab), ledger.get<Health>(entity)));
#else
  GTEST_SKIP() << "this processor has one mode";
#endif
}

template <class T>
struct Box {
  T held;
  char letter;
  BOOST_DESCRIBE_CLASS(Box, (), (held, letter), (), ())
};

TEST(WholeSaves, NameNoTypeAsACompilerSpellsIt) {
  const std::string schema =
      schema_json(type_of<Box<std::variant<Box<std::int64_t>, std::vector<Base>>>>());
  EXPECT_NE(
      schema.find(
          R"("Box": {"fields": {"held": {"variant": {"Box": "Box#2", "vector<Base>": {"vector": "Base"}}}, "letter": "int8"}})"),
      std::string::npos)
      << schema;
}

TEST(WholeSaves, GiveAPoolIndexNoMoreBitsThanItNeeds) {
  for (const auto& [pools, bits] : {std::pair(1U, 0U), {2U, 1U}, {5U, 3U}, {300U, 9U}}) {
    Ledger ledger = empty_ledger();
    const auto teams = ledger.storage<Team>();
    const auto size_with = [&, count = pools](std::uint32_t more) {
      for (const Entity e : ledger.create_many(more))
        teams.intern(e, {std::to_string(e.index() * 7 % count)});
      return saved_as(Format::binary, ledger).size();
    };
    const std::size_t before = size_with(1001);
    EXPECT_NEAR(static_cast<double>(size_with(4096) - before), (bits * 512.0) + 350, 120) << pools;
    const std::string json = saved_as(Format::json, ledger);
    load(ledger, bytes_of(saved_as(Format::binary, ledger)));
    EXPECT_EQ(saved_as(Format::json, ledger), json);
  }
}

}  // namespace
}  // namespace tarn::test::saved::whole
