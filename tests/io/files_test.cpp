// Paths and streams. system_files_test.cpp has what differs between systems.
#include <tarn/io/checksum.hpp>
#include <tarn/io/replace_file.hpp>

#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::files {
namespace {

namespace fs = std::filesystem;

TEST(SaveFiles, TakeTheirFormatFromTheExtensionAndAreReadByTheirContents) {
  const Scratch scratch;
  const Ledger original = sample_ledger();
  save(original, scratch / "a.JSON");
  save(original, scratch / "b.sav");
  save(original, scratch / "c.json", {Format::binary});
  EXPECT_EQ(contents_of(scratch / "a.JSON"), saved_as(Format::json, original));
  EXPECT_EQ(contents_of(scratch / "b.sav"), saved_as(Format::binary, original));
  Ledger ledger = empty_ledger();
  load(ledger, scratch / "c.json");
  merge(ledger, scratch / "a.JSON");
  EXPECT_EQ(ledger.size(), 14U);
  EXPECT_EQ(scratch.count(), 3);
}

TEST(SaveFiles, MayHaveNamesOutsideAscii) {
  const Scratch scratch;
  const fs::path folder = scratch / "" / u8"Gr\u00F6\u00DFe \u4E16\u754C \U0001F3AE";
  fs::create_directory(folder);
  const fs::path path = folder / u8"\u0438\u0433\u0440\u0430.json";
  Ledger ledger = empty_ledger();
  EXPECT_ERROR(load(ledger, path), io, "Größe 世界 🎮", "игра.json");
  save(ledger, path);
  save(sample_ledger(), path);
  EXPECT_EQ(contents_of(path), saved_as(Format::json, sample_ledger()));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  load(ledger, path);
  EXPECT_EQ(ledger.size(), 7U);

  std::ofstream(folder / u8"\u00E9p\u00E9e.json") << R"({"components": {"Health": [3, 4]}})";
  std::ofstream(folder / "heir.json") << R"({"base": "épée.json"})";
  EXPECT_TRUE(ledger.has<Health>(load_prefab(ledger, folder / "heir.json").entity));
}

TEST(SaveFiles, StayWholeWhileTheirSuccessorIsWrittenAndIfThatFails) {
  const Scratch scratch;
  const fs::path path = scratch.write("game", "the good save");
  const auto fail_halfway = [&](detail::io::Sink sink) {
    sink("half a save");
    EXPECT_EQ(scratch.count(), 2);
    EXPECT_EQ(contents_of(path), "the good save");
    throw std::domain_error("halfway");
  };
  EXPECT_THROW(detail::io::replace_file(path, fail_halfway), std::domain_error);
  EXPECT_EQ(contents_of(path), "the good save");
  EXPECT_EQ(scratch.count(), 1);
}

TEST(SaveFiles, ThatCannotBeReachedGiveThePathAndTheCause) {
  const Scratch scratch;
  Ledger ledger;
  EXPECT_ERROR(load(ledger, scratch / "absent"), io, "absent", "No such file");
  EXPECT_ERROR(load(ledger, scratch / ""), io, "directory");
  EXPECT_ERROR(save(ledger, scratch / "no/folder.json"), io, "no/folder.json", "No such file");
  EXPECT_ERROR(save(ledger, scratch / ""), io, "directory");
  EXPECT_ERROR(load(ledger, scratch.write("empty", "")), bad_file, "empty:1:1", "it is empty");
}

TEST(SaveStreams, WorkInBothFormatsAndReportFailure) {
  Ledger ledger = empty_ledger();
  for (const Format format : both_formats) {
    std::stringstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    save(large_ledger(), stream, {format});
    load(ledger, stream);
    stream.seekg(0);
    merge(ledger, stream);
    EXPECT_EQ(ledger.size(), 20'000U);
  }
  std::ofstream unopened;
  EXPECT_ERROR(save(ledger, unopened), io, "stream");
  std::ifstream missing(fixture("absent"));
  EXPECT_ERROR(load(ledger, missing), io, "stream");
#if defined(__GLIBCXX__) && !defined(_WIN32)  // another's stream does not open, or seems empty
  std::ifstream folder(fixture(""));
  EXPECT_ERROR(load(ledger, folder), io, "<stream>", "directory");
#endif
}

TEST(SaveBytes, NeedNoAlignment) {
  const std::string shifted = "x" + saved_as(Format::binary, sample_ledger());
  Ledger ledger = empty_ledger();
  load(ledger, bytes_of(shifted).subspan(1));
  EXPECT_EQ(ledger.size(), 7U);
}

TEST(SaveChecksum, IsXxh64HoweverTheBytesAreCut) {
  // From the reference library, for the bytes 0, 7, 14 and so on.
  const std::array<std::pair<std::size_t, std::uint64_t>, 6> known{{{0, 0xEF46'DB37'51D8'E999},
                                                                    {7, 0xD734'A6B2'6F3D'A63E},
                                                                    {31, 0x0F18'7C62'B1E7'22B7},
                                                                    {32, 0x91B0'CB09'31A8'C629},
                                                                    {45, 0x9364'E111'A660'2F43},
                                                                    {1000, 0x2527'5608'A9CF'C168}}};
  for (const auto& [size, sum] : known) {
    std::string bytes;
    while (bytes.size() < size) bytes.push_back(static_cast<char>(bytes.size() * 7));
    for (const std::size_t piece : {1U, 13U, 32U, 77U, 1000U}) {
      detail::io::Checksum checksum;
      for (std::size_t at = 0; at < size; at += piece) checksum.add(bytes.substr(at, piece));
      EXPECT_EQ(checksum.value(), sum) << size << " bytes, in pieces of " << piece;
    }
  }
}

}  // namespace
}  // namespace tarn::test::saved::files
