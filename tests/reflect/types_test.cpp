#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "fixture.hpp"
#include "support/failures.hpp"

namespace tarn::test::types {

enum class Mood : std::int8_t { low = -1, high = 1 };
BOOST_DESCRIBE_ENUM(Mood, low, high)

enum class Mask : std::uint64_t { all = ~std::uint64_t{0} };
BOOST_DESCRIBE_ENUM(Mask, all)

struct Tagged {
  char letter = 'a';
};
BOOST_DESCRIBE_STRUCT(Tagged, (), (letter))

struct Weighed {
  double weight = 0.1;
};
BOOST_DESCRIBE_STRUCT(Weighed, (), (weight))

struct Tree : Tagged, Weighed {
  bool open = true;
  Mood mood = Mood::high;
  std::uint16_t grid[2][2]{};
  std::array<float, 1> scale{0.1F};
  std::optional<Label> label;
  std::vector<Tree> children;
  int undescribed = 0;
};
BOOST_DESCRIBE_STRUCT(Tree, (Tagged, Weighed), (open, mood, grid, scale, label, children))

class Secret {
 public:
  explicit Secret(int number) : number_(number) {}

 private:
  int number_;
  BOOST_DESCRIBE_CLASS(Secret, (), (), (), (number_))
};

/// As `Tree`, but for the array of floats, made at run time.
const Type& runtime_tree(Schema& schema) {
  const Type& tree = schema.declare("Tree");
  const Type& row = schema.array(Schema::scalar(Kind::uint16), 2);
  schema.define(
      tree,
      {.fields = {{"mood", &schema.enumeration("Mood", Kind::int8, {{"low", -1}, {"high", 1}})},
                  {"grid", &schema.array(row, 2)},
                  {"label", &schema.optional(schema.structure("Label", label_layout()))},
                  {"children", &schema.vector(tree)}}});
  return tree;
}

void grow(ValueRef tree) {
  tree["mood"].write("low");
  tree["grid"][1][0].write(7);
  for (std::size_t child = 0; child < 5; ++child) {
    tree["children"].resize(child + 1);
    const ValueRef label = tree["children"][child]["label"];
    label.resize(1);
    label[0]["text"].write(child == 0 ? "short" : long_text(1));
    label[0]["owner"].write(Entity(static_cast<std::uint32_t>(child)));
  }
}

TEST(Types, ACppStructIsDescribedWithItsBasesAndDefaults) {
  const Type& type = type_of<Tree>();
  Value value(type);
  Tree& tree = *static_cast<Tree*>(value.address());
  EXPECT_EQ(value["weight"].address(), &tree.weight);
  EXPECT_EQ(value["children"].address(), &tree.children);
  EXPECT_EQ(&type.find_field("children")->type->element(), &type);
  EXPECT_EQ(type.find_field("grid")->type->name(), "array<array<uint16, 2>, 2>");
  EXPECT_EQ(type.to_text(&tree),
            "{letter: 97, weight: 0.1, open: true, mood: high, grid: [[0, 0], [0, 0]], "
            "scale: [0.1], label: none, children: []}");

  grow(value.ref());
  EXPECT_EQ(tree.mood, Mood::low);
  EXPECT_EQ(tree.grid[1][0], 7);
  EXPECT_EQ(tree.children.at(4).label->owner, Entity(4));
}

TEST(Types, NativeAndRuntimeValuesAreCopiedComparedAndWalkedAlike) {
  Schema schema;
  for (const Type* type : {&type_of<Tree>(), &runtime_tree(schema)}) {
    Value value(*type);
    grow(value.ref());
    Value copy = value;
    EXPECT_EQ(copy.ref(), value.ref());
    EXPECT_EQ(copy["children"][0]["label"][0]["text"].read(), Scalar("short"));

    std::uint32_t sum = 0;
    type->visit_entities(copy.address(),
                         [&](Entity& entity) { sum += std::exchange(entity, {}).index(); });
    EXPECT_EQ(sum, 10);
    EXPECT_NE(copy.ref(), value.ref());

    copy["children"][0]["label"].resize(0);
    EXPECT_EQ(copy["children"][0]["label"].size(), 0);
    EXPECT_ERROR(copy["label"][0], out_of_range, "no element 0");
    EXPECT_ERROR(copy["label"].resize(2), out_of_range, "optional");
    EXPECT_ERROR(copy["grid"].resize(3), out_of_range, "array");
    EXPECT_ERROR(copy["children"].resize(~std::size_t{0}), out_of_range, "vector");
    EXPECT_ERROR(copy["leaves"], missing, "Tree", "leaves");
    EXPECT_ERROR(copy["mood"].size(), invalid_argument, "no elements");
    EXPECT_ERROR(copy.ref().read(), invalid_argument, "has parts");
  }
}

TEST(Types, AValueOutlastsItsSchemaAndACopyThatFailsLeaksNothing) {
  std::optional<Schema> schema(std::in_place);
  Value value(runtime_tree(*schema));
  schema.reset();
  grow(value.ref());
  const std::string before = value.type().to_text(value.address());
  fail_each_step([] { return 0; }, [&](int) { static_cast<void>(Value(value)); },
                 [&](int) { EXPECT_EQ(value.type().to_text(value.address()), before); });
}

TEST(Types, ANumberThatDoesNotFitIsRefusedAndNeverCut) {
  const auto stored = [](Kind kind, const Scalar& scalar) {
    Value value(Schema::scalar(kind));
    value.ref().write(scalar);
    return value.ref().read();
  };
  constexpr auto most = std::numeric_limits<std::uint64_t>::max();
  constexpr auto least = std::numeric_limits<std::int64_t>::min();
  EXPECT_EQ(stored(Kind::uint64, most), Scalar(most));
  EXPECT_EQ(stored(Kind::int64, least), Scalar(least));
  EXPECT_EQ(stored(Kind::int64, -0x1p63), Scalar(least));
  EXPECT_EQ(stored(Kind::int8, 5.0), Scalar(5));
  EXPECT_EQ(stored(Kind::float32, 3), Scalar(3.0));
  EXPECT_EQ(stored(Kind::float32, HUGE_VAL), Scalar(HUGE_VAL));

  const std::vector<std::pair<Kind, Scalar>> misfits{
      {Kind::int8, 128},           {Kind::uint32, -1},    {Kind::int64, most},
      {Kind::int64, 0x1p63},       {Kind::int32, 1.5},    {Kind::uint64, 0x1p64},
      {Kind::int32, std::nan("")}, {Kind::float32, 1e39}, {Kind::boolean, 1},
      {Kind::int32, "1"},          {Kind::entity, 1},     {Kind::float32, 1e-60}};
  for (const auto& misfit : misfits) {
    EXPECT_ERROR(stored(misfit.first, misfit.second), invalid_argument, to_string(misfit.first));
  }
}

TEST(Types, AnEnumGoesByNameAndKeepsANumberThatHasNone) {
  Mood mood = Mood::low;
  const ValueRef view(type_of<Mood>(), &mood);
  EXPECT_EQ(view.read(), Scalar("low"));
  view.write(5);
  EXPECT_EQ(view.read(), Scalar(5));
  EXPECT_ERROR(view.write("middle"), invalid_argument, "middle", "Mood");

  Mask mask{};  // NOLINT(*-enum-default-initialization): no bit is set
  type_of<Mask>().write(&mask, "all");
  EXPECT_EQ(mask, Mask::all);
  EXPECT_EQ(type_of<Mask>().to_text(&mask), "all");
}

TEST(Types, PrivateMembersAreSeenAndAMissingConstructorIsReported) {
  const Secret secret(4);
  EXPECT_EQ(Value(type_of<Secret>(), &secret)["number_"].read(), Scalar(4));
  EXPECT_ERROR(Value(type_of<Secret>()), invalid_argument, "no default value");
}

TEST(Types, StringsArePrintedEscaped) {
  const std::string text = "a\"\\\n\x01";
  EXPECT_EQ(type_of<std::string>().to_text(&text), R"("a\"\\\n\x01")");
}

TEST(Types, ALayoutIsWorkedOutAsTheCompilerDoes) {
  Schema schema;
  const Type& type = schema.structure("Label", label_layout());
  EXPECT_EQ(type.size(), sizeof(Label));
  EXPECT_EQ(type.alignment(), alignof(Label));
  EXPECT_EQ(type.fields()[1].offset, offsetof(Label, owner));
  Schema other;
  EXPECT_TRUE(runtime_tree(schema).same_layout(runtime_tree(other)));
  EXPECT_FALSE(type.same_layout(schema.structure("Label", tint_layout())));
}

TEST(Types, ALayoutThatCannotBeIsRefused) {
  const Type* word = &type_of<std::int32_t>();
  const std::vector<std::pair<const char*, Layout>> layouts{
      {"power of two", {.size = 6, .alignment = 3}},
      {"multiple", {.size = 6, .alignment = 4}},
      {"past the end", {.size = 4, .fields = {{"a", word, ~std::size_t{3}}}}},
      {"misaligned", {.size = 8, .fields = {{"a", word, 1}}}},
      {"overlaps", {.size = 8, .fields = {{"a", word, 4}, {"b", word, 4}}}},
      {"twice", {.fields = {{"a", word}, {"a", word}}}},
      {"no name", {.fields = {{"", word}}}},
      {"no type", {.fields = {{"a"}}}},
      {"both equal and hash", {.size = 1, .functions = {.hash = [](const void*) { return 0U; }}}}};
  Schema schema;
  for (const auto& layout : layouts) {
    EXPECT_ERROR(schema.structure("Bad", layout.second), invalid_argument, "Bad", layout.first);
  }
  EXPECT_ERROR(schema.array(*word, (SIZE_MAX / 4) + 1), out_of_range, "too large");
  EXPECT_ERROR(schema.enumeration("E", Kind::uint8, {{"a", 256}}), invalid_argument, "256");
  EXPECT_ERROR(schema.enumeration("E", Kind::uint8, {{"a", 1}, {"a", 2}}), invalid_argument,
               "name");

  Schema user;
  const Type& outer = user.vector(schema.vector(*word));
  EXPECT_ERROR(schema.vector(outer), invalid_argument, "already uses");

  const Type& declared = schema.declare("Loop");
  EXPECT_ERROR(schema.define(declared, {.fields = {{"self", &declared}}}), invalid_argument,
               "vector");
  EXPECT_ERROR(Value(schema.vector(declared)), invalid_argument, "not defined");
  EXPECT_ERROR(user.vector(declared), invalid_argument, "not defined");
}

TEST(Schemas, ThatShareOthersManyLayersDeepAreQuickToMake) {
  std::vector<std::shared_ptr<const Type>> layer(2, Schema().structure("Leaf", {}).share());
  for (int depth = 0; depth < 64; ++depth) {
    const auto below = layer;
    for (auto& type : layer) {
      Schema schema;
      const Layout layout{.fields = {{"a", &schema.box(*below[0])}, {"b", &schema.box(*below[1])}}};
      type = schema.structure("Node", layout).share();
    }
  }
  EXPECT_EQ(layer[0]->fields().size(), 2U);
}

template <char letter>
struct Token {};

TEST(Labels, TakeAnyCharacterAsATemplateArgument) {
  const auto names = type_of<std::variant<Token<'('>, Token<'>'>>>().alternatives();
  ASSERT_EQ(names.size(), 2U);
  EXPECT_EQ(names[0].name, "tarn::test::types::Token<'('>");
  EXPECT_EQ(names[1].name, "tarn::test::types::Token<'>'>");
}

}  // namespace tarn::test::types
