#include <cstdint>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/hash.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::basics {

static_assert(sizeof(Entity) == 8 && std::is_trivially_copyable_v<Entity>);
static_assert(alignof(Entity) == 4);

static_assert(detail::high_product(UINT64_MAX, UINT64_MAX) == UINT64_MAX - 1);
static_assert(detail::high_product(0xA076'1D64'78BD'642F, 0xE703'7ED1'A0B4'28DB) ==
              0x90CC'C565'88C0'8119);
static_assert(!std::is_convertible_v<std::uint32_t, Entity> &&
              !std::is_convertible_v<Entity, bool>);
static_assert(ComponentValue<int> && !ComponentValue<Entity> && !ComponentValue<const int> &&
              !ComponentValue<int&> && !ComponentValue<int[2]>);

TEST(EntityHandle, IsNullAndFalseByDefault) {
  EXPECT_FALSE(Entity{});
  EXPECT_TRUE(Entity(0));
  EXPECT_TRUE(Entity(0xFFFF'FFFE, 0xFFFF'FFFF));
  EXPECT_NE(Entity{}, Entity(0));
}

TEST(EntityHandle, KeepsAllTheBitsOfItsIndexAndGeneration) {
  const Entity entity(4'000'000'000, 0xFFFF'FFFF);
  EXPECT_EQ(entity.index(), 4'000'000'000U);
  EXPECT_EQ(entity.generation(), 0xFFFF'FFFFU);
  EXPECT_EQ(Entity(7).generation(), 0U);
}

TEST(EntityHandle, IsOrderedByIndexThenGeneration) {
  EXPECT_LT(Entity(1, 9), Entity(2, 0));
  EXPECT_LT(Entity(2, 0), Entity(2, 1));
  EXPECT_LT(Entity(2, 1), Entity{});
}

TEST(EntityHandle, HashesBothHalves) {
  std::unordered_set<std::size_t> hashes;
  for (std::uint32_t n = 0; n < 900; ++n)
    hashes.insert(std::hash<Entity>{}(Entity(n / 30, n % 30)));
  EXPECT_EQ(hashes.size(), 900U);
}

TEST(EntityHandle, Prints) {
  std::ostringstream out;
  out << Entity(7, 2) << ' ' << Entity{};
  EXPECT_EQ(out.str(), "7v2 null");
}

#ifdef __cpp_exceptions
TEST(Errors, AreRuntimeErrorsWithTheirPartsJoined) {
  try {
    detail::raise(ErrorCode::cycle, {"one ", "two"});
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "tarn: one two");
  }
}

TEST(Errors, GoToTheHandlerBeforeTheyAreThrown) {
  static std::string heard;
  const ErrorHandler handler = [](const Error& error) { heard += error.what(); };
  EXPECT_EQ(set_error_handler(handler), nullptr);
  EXPECT_THROW(detail::raise(ErrorCode::cycle, {"first"}), Error);
  EXPECT_EQ(set_error_handler(nullptr), handler);
  EXPECT_THROW(detail::raise(ErrorCode::cycle, {"second"}), Error);
  EXPECT_EQ(heard, "tarn: first");
}
#endif

TEST(Errors, NameTheEntityTheTypeAndTheCause) {
  EXPECT_ERROR(detail::raise_dead(Entity(3, 1), "Mass"), dead_entity, "3v1", "not alive", "Mass");
  EXPECT_ERROR(detail::raise_missing(Entity(3, 1), "Mass"), missing, "3v1 has no Mass");
  EXPECT_ERROR(detail::raise_no_row(5, 2, "Mass"), out_of_range, "Mass", "row 5", "size is 2");
  EXPECT_ERROR(detail::raise_no_row(0, 0, "Mass"), out_of_range, "Mass", "empty");
  EXPECT_ERROR(detail::ensure(false, "Mass", "it adds up"), corrupt, "Mass", "it adds up");
  detail::ensure(true, "Mass", "it adds up");
}

TEST(Errors, AreNotMatchedByAnotherCodeOrMessageOrByNoError) {
  const auto fail = [] { detail::raise(ErrorCode::busy, {"later"}); };
  EXPECT_FALSE(raises(fail, ExpectedError(ErrorCode::cycle)));
  EXPECT_FALSE(raises(fail, ExpectedError(ErrorCode::busy, "sooner")));
  EXPECT_FALSE(raises([] {}, ExpectedError(ErrorCode::busy)));
}

struct Named {};
template <class T>
struct Box {};
namespace {
struct Hidden {};
}  // namespace

TEST(TypeNames, AreSpelledAsInTheSource) {
  EXPECT_EQ(detail::type_name<int>, "int");
  EXPECT_EQ(detail::type_name<Named>, "tarn::test::basics::Named");
  EXPECT_EQ(detail::type_name<Box<float>>, "tarn::test::basics::Box<float>");
  EXPECT_TRUE(detail::type_name<Box<int[3]>>.ends_with("[3]>"));
}

/// The key that a shared library with hidden visibility would have for `T`.
template <class T>
detail::TypeKey key_in_another_module() {
  static constexpr char module = 0;
  detail::TypeKey key = detail::type_key<T>;
  key.module = &module;
  return key;
}

TEST(TypeKeys, MatchAcrossModulesByName) {
  EXPECT_TRUE(detail::same_type(detail::type_key<Named>, detail::type_key<Named>));
  EXPECT_TRUE(detail::same_type(detail::type_key<Named>, key_in_another_module<Named>()));
  EXPECT_FALSE(detail::same_type(detail::type_key<Named>, key_in_another_module<Box<int>>()));
}

TEST(TypeKeys, OfAnonymousTypesNeverMatchAcrossModules) {
  EXPECT_FALSE(detail::same_type(detail::type_key<Hidden>, key_in_another_module<Hidden>()));
  EXPECT_FALSE(
      detail::same_type(detail::type_key<Box<Hidden>>, key_in_another_module<Box<Hidden>>()));
}

TEST(TypeKeys, TellApartNamesakesInOneModuleOrOfAnotherSize) {
  const detail::TypeKey namesake = detail::type_key<Named>;
  EXPECT_FALSE(detail::same_type(detail::type_key<Named>, namesake));
  detail::TypeKey larger = key_in_another_module<Named>();
  ++larger.size;
  EXPECT_FALSE(detail::same_type(detail::type_key<Named>, larger));
}

struct Owner {
  void on_destroy() {}
};
static_assert(is_copyable<Text<>>::value);
static_assert(!is_copyable<MoveOnly<>>::value);
static_assert(!is_copyable<Owner>::value);

TEST(MemorySource, AlignsBlocksWithOrWithoutAResource) {
  CountingResource resource;
  for (const Memory memory : {Memory{}, Memory(&resource)}) {
    for (const std::size_t alignment : {1U, 16U, 256U, 4096U}) {
      void* block = memory.allocate(24, alignment);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % alignment, 0U);
      EXPECT_EQ(resource.bytes_in_use(), memory == Memory{} ? 0U : 24U);
      memory.deallocate(block, 24, alignment);
    }
  }
}

TEST(MemorySource, MakesRoomInFewAllocations) {
  detail::Vector<int> array;
  const Allocations growth = allocations_in([&] {
    for (std::size_t size = 1; size <= 1024; ++size) detail::make_room(array, size);
  });
  EXPECT_EQ(growth.count, 11U);
}

TEST(UndoGuard, RunsUnlessDismissed) {
  int runs = 0;
  {
    const detail::Undo kept([&] { runs += 1; });
    detail::Undo dismissed([&] { runs += 10; });
    dismissed.dismiss();
  }
  EXPECT_EQ(runs, 1);
}

}  // namespace tarn::test::basics
