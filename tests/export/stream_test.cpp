// Batches, and who owns them. ASan sees what a release misses or repeats.
#include <cerrno>

#include <gmock/gmock.h>

#include "export/reading.hpp"
#include "io/sample.hpp"
#include "support/errors.hpp"

namespace tarn::test::exported {
namespace {

using saved::Team;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Each has a pool to itself, with one of three values.
Ledger teams(int count) {
  Ledger ledger = saved::empty_ledger();
  for (int at = 0; at < count; ++at) ledger.create(Team{"team " + std::to_string(at % 3)});
  return ledger;
}

ArrowStream stream_of(const Ledger& ledger, const ExportOptions& options = {}) {
  return to_arrow(ledger.query<const Team>(), options);
}

/// As the specification has a reader move a struct.
template <class Struct>
void move_struct(Struct& from, Struct& to) {
  to = from;
  from.release = nullptr;
}

TEST(ExportedStream, BatchesOfAnySizeHoldTheSameRows) {
  const Ledger ledger = teams(20);
  const Table whole(stream_of(ledger));
  EXPECT_THAT(whole.batch_sizes, ElementsAre(20));
  EXPECT_EQ(whole.rows.at(19), "{19v0 {team 1 null}}");
  for (const bool borrow : {false, true}) {
    const Table by_rows(stream_of(ledger, {.batch_rows = 9, .borrow = borrow}));
    EXPECT_THAT(by_rows.batch_sizes, ElementsAre(9, 9, 2));
    EXPECT_EQ(by_rows.rows, whole.rows);
    const Table by_bytes(stream_of(ledger, {.batch_bytes = 1, .borrow = borrow}));
    EXPECT_EQ(by_bytes.batch_sizes.size(), 20U);
    EXPECT_EQ(by_bytes.rows, whole.rows);
  }
  EXPECT_ERROR(stream_of(ledger, {.batch_rows = 0}), invalid_argument, "batch_rows");
}

TEST(ExportedStream, AnEmptyResultHasItsColumnsAndKeepsEnding) {
  ArrowStream stream = stream_of(teams(0));
  EXPECT_EQ(stream.rows(), 0U);
  for (int pass = 0; pass < 2; ++pass) {
    const Table table(stream.get());
    EXPECT_THAT(table.columns, ElementsAre(HasSubstr("Team:+s(name:")));
    EXPECT_THAT(table.batch_sizes, IsEmpty());
  }
}

TEST(ExportedStream, ItOutlivesChangesItsLedgerAndItsOwner) {
  Held<ArrowArrayStream> taken;
  {
    Ledger ledger = teams(2);
    ArrowStream stream = stream_of(teams(9));
    stream = stream_of(ledger);
    ledger.set(Entity(0), Team{"changed"});
    ledger.destroy(Entity(1));
    move_struct<ArrowArrayStream>(*stream.get(), taken);
    EXPECT_ERROR(write_csv(stream, "/dev/null"), invalid_argument, "given away");
  }
  EXPECT_THAT(Table(&taken).rows, ElementsAre("{0v0 {team 0 null}}", "{1v0 {team 1 null}}"));
}

TEST(ExportedStream, AChildThatIsMovedOutOutlivesItsParentAndTheStream) {
  Held<ArrowSchema> name_type;
  Held<ArrowArray> names;
  {
    ArrowStream stream = stream_of(teams(7));
    Held<ArrowSchema> schema;
    Held<ArrowArray> batch;
    ASSERT_EQ(stream.get()->get_schema(stream.get(), &schema), 0);
    ASSERT_EQ(stream.get()->get_next(stream.get(), &batch), 0);
    EXPECT_EQ(schema.children[0]->flags, 0);
    EXPECT_EQ(schema.children[1]->flags, ARROW_FLAG_NULLABLE);
    move_struct<ArrowSchema>(*schema.children[1]->children[0], name_type);
    move_struct<ArrowArray>(*batch.children[1]->children[0], names);
    EXPECT_ERROR(write_csv(stream, "/dev/null"), invalid_argument, "has been read");
  }
  EXPECT_EQ(value_text(name_type, names, 5), "team 2");
  EXPECT_EQ(names.dictionary->length, 3) << "equal pools share one entry";
}

TEST(ExportedStream, APooledValueIsCopiedOnceForEachBatch) {
  Ledger ledger = saved::empty_ledger();
  ledger.create_many(100, Team{std::string(10'000, 'x')});
  EXPECT_THAT(Table(stream_of(ledger, {.batch_bytes = 20'000})).batch_sizes, ElementsAre(100));
}

TEST(ExportedStream, ARowThatWouldOverflowTheOffsetsIsRefused) {
  if (sizeof(std::size_t) < 8) GTEST_SKIP() << "no vector here is long enough";
  Schema schema;
  OneValue one(schema.vector(schema.structure("Nothing", {})));
  one.value().resize(std::size_t{1} << 31U);
  EXPECT_ERROR(one.stream(), out_of_range, "0v0", "It", "1 GiB");

  ArrowStream late = one.stream({.borrow = true});
  EXPECT_EQ(late.get()->get_last_error(late.get()), nullptr);
  Held<ArrowArray> batch;
  EXPECT_EQ(late.get()->get_next(late.get(), &batch), EINVAL);
  EXPECT_THAT(late.get()->get_last_error(late.get()), HasSubstr("1 GiB"));
}

}  // namespace
}  // namespace tarn::test::exported
