#include <sstream>

#include <gtest/gtest.h>

#include <tarn/changes.hpp>

#include "io/sample.hpp"
#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::patches {
namespace {

struct PatchBytes : ::testing::Test {
  Ledger ledger = copyable_sample_ledger();
  Ledger edited = edited_sample_ledger();
  Patch patch = diff(ledger, edited);
  std::vector<std::byte> bytes = write_patch(patch);
};

TEST_F(PatchBytes, CarryEveryKindOfValueAndAreTheSameEverywhere) {
  EXPECT_EQ(body_of(patch), contents_of(fixture("sample.patch-body")));
  Ledger built = empty_ledger();
  apply(built, read_patch(built, write_patch(diff(Ledger(), ledger))));
  const Patch read = read_patch(built, bytes);
  EXPECT_EQ(write_patch(read), bytes);
  const Patch done = apply(built, read);
  EXPECT_TRUE(diff(built, edited).empty()) << diff(built, edited);
  EXPECT_ERROR(read.inverse(), invalid_argument, "no old values");
  apply(built, done.inverse());
  EXPECT_EQ(hash(built), hash(ledger));
}

TEST_F(PatchBytes, SuitALedgerThatKnowsTheTypesOnlyFromASave) {
  Ledger opened;
  load(opened, bytes_of(saved_as(Format::json, ledger)), {.open_unknown_types = true});
  EXPECT_EQ(hash_by_type(opened), hash_by_type(ledger));
  apply(opened, read_patch(opened, bytes));
  EXPECT_EQ(hash_by_type(opened), hash_by_type(edited));
}

TEST_F(PatchBytes, FollowEachOtherInAStream) {
  std::stringstream stream;
  write_patch(Patch(), stream);
  EXPECT_EQ(stream.view().size(), 8U);
  write_patch(patch, stream);
  EXPECT_TRUE(read_patch(ledger, stream).empty());
  EXPECT_EQ(write_patch(read_patch(ledger, stream)), bytes);
  EXPECT_ERROR(read_patch(ledger, stream), bad_file, "ends too soon");
}

TEST_F(PatchBytes, AreLittleMoreThanTheChangedValues) {
  const std::vector<Entity> many = ledger.create_many(20'000, Position{});
  const Checkpoint before = ledger.checkpoint();
  for (std::size_t at = 0; at < 200; ++at) ledger.get<Position>(many[at * 97]).position.x = 1;
  const std::vector<std::byte> few = write_patch(diff(before, ledger));
  EXPECT_LE(few.size(), (200 * (sizeof(Position) + 3)) + 64);

  ledger.restore(before);
  ledger.get<Position>(many[97]).position.y = 1;
  EXPECT_ERROR(apply(ledger, read_patch(ledger, few)), conflict,
               "Position of entity " + to_string(many[97]));
}

TEST_F(PatchBytes, AreRefusedIfDamagedOrPastALimit) {
  const auto read = [this](std::span<const std::byte> some, const Limits& limits = {}) {
    return read_patch(ledger, some, limits);
  };
  EXPECT_ERROR(read(std::span(bytes).first(bytes.size() - 1)), bad_file, "ends too soon");
  EXPECT_ERROR(read(bytes_of(saved_as(Format::binary, ledger))), bad_file, "not a patch");
  EXPECT_ERROR(read(bytes, {.file_bytes = 50}), out_of_range, "file_bytes");
  EXPECT_ERROR(read(bytes, {.depth = 1}), out_of_range, "depth");
  // It creates the entity with the index 2^27.
  const std::string far = sealed_patch({"\1\0\1\x80\x80\x80\x80\1", 8});
  EXPECT_ERROR(read(bytes_of(far)), out_of_range, "memory");
  bytes[20] ^= std::byte{1};
  EXPECT_ERROR(read(bytes), bad_file, "checksum");
}

TEST_F(PatchBytes, NameATypeThatTheOtherSideLacksOrDescribesOtherwise) {
  const Checkpoint before = ledger.checkpoint();
  const Entity entity = ledger.create(Health{});
  bytes = write_patch(diff(before, ledger));
  Ledger other;
  EXPECT_ERROR(read_patch(other, bytes), bad_file, "Health", "no described type");
  reflect<Likes>(other, "Health");
  EXPECT_ERROR(read_patch(other, bytes), bad_file, "Health", "another way");
  ledger.set(entity, Vector{});
  EXPECT_ERROR(write_patch(diff(before, ledger)), registration, "Vector", "not reflected");
}

TEST_F(PatchBytes, ASaveKeepsWhichHandlesAnUndoHasUsedUp) {
  Ledger fresh;
  const Entity first = fresh.create();
  const Checkpoint before = fresh.checkpoint();
  fresh.destroy(first);
  fresh.create();
  apply(fresh, diff(fresh, before));
  for (const Format format : {Format::binary, Format::json}) {
    Ledger loaded;
    load(loaded, bytes_of(saved_as(format, fresh)));
    loaded.destroy(first);
    EXPECT_EQ(loaded.create(), Entity(0, 2));
  }
}

}  // namespace
}  // namespace tarn::test::saved::patches
