// Paths and streams, and writers that fail.
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tarn/io/checksum.hpp>

#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::files {
namespace {

namespace fs = std::filesystem;

Ledger large_ledger() {
  Ledger ledger = empty_ledger();
  ledger.create_many(10'000, Position{});
  return ledger;
}

/// Runs `body` in a process that can write `bytes` to a file and no more. Returns its status.
int with_room_for(rlim_t bytes, void (*when_full)(int), FunctionRef<int()> body) {
  const pid_t child = ::fork();
  if (child == 0) {
    const rlimit limit{bytes, bytes};
    ::setrlimit(RLIMIT_FSIZE, &limit);
    static_cast<void>(std::signal(SIGXFSZ, when_full));
    ::_exit(body());
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  return status;
}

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

TEST(SaveFiles, GoInPlaceToADescriptorAndFailOnAClosedPipe) {
  const Scratch scratch;
  const fs::path log = scratch.write("log", "before ");
  const int file = ::open(log.c_str(), O_WRONLY | O_APPEND);
  fs::create_symlink("/dev/fd/" + std::to_string(file), scratch / "as-stdout-is");
  save(sample_ledger(), scratch / "as-stdout-is");
  EXPECT_EQ(::write(file, " after", 6), 6);
  ::close(file);
  EXPECT_EQ(contents_of(log), "before " + saved_as(Format::binary, sample_ledger()) + " after");

  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const std::string pipe = "/dev/fd/" + std::to_string(ends[1]);
  std::ofstream stream(pipe);
  ::close(ends[0]);
  const auto usual = std::signal(SIGPIPE, SIG_DFL);
  EXPECT_ERROR(save(sample_ledger(), pipe), io, "Broken pipe");
  EXPECT_ERROR(save(sample_ledger(), stream), io, "stream");
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  stream.close();
  static_cast<void>(std::signal(SIGPIPE, usual));
  ::close(ends[1]);
}

TEST(SaveFiles, KeepTheirOwnerWhereTheyMay) {
  const Scratch scratch;
  const fs::path path = scratch.write("game", "old");
  if (::chown(path.c_str(), 1234, 5678) != 0) GTEST_SKIP() << "this user cannot give a file away";
  save(sample_ledger(), path);
  struct stat status{};
  ASSERT_EQ(::stat(path.c_str(), &status), 0);
  EXPECT_EQ(std::pair(status.st_uid, status.st_gid), std::pair(1234U, 5678U));
}

TEST(SaveFiles, HaveATemporaryNameOfWholeCharacters) {
  const Scratch scratch;
  std::string name;
  for (int letter = 0; letter < 80; ++letter) name += "€";
  with_room_for(
      0, [](int) { ::_exit(0); }, [&] { return save(sample_ledger(), scratch / name), 0; });
  ASSERT_EQ(scratch.count(), 1);
  const std::string left = fs::directory_iterator(scratch / "")->path().filename();
  EXPECT_TRUE(left.starts_with("." + name.substr(0, 198) + ".")) << left;
}

TEST(SaveFiles, SurviveAWriterThatIsKilledAtAnyPoint) {
  const Ledger large = large_ledger();
  for (const Format format : both_formats) {
    const Scratch scratch;
    const fs::path path = scratch.write("game", "the good save");
    const rlim_t size = saved_as(format, large).size();
    for (const rlim_t written : {rlim_t{0}, size / 2, size - 1}) {
      const int status = with_room_for(
          written, [](int) { static_cast<void>(std::raise(SIGKILL)); },
          [&] { return save(large, path, {format}), 0; });
      EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
      EXPECT_EQ(contents_of(path), "the good save");
    }
    save(large, path, {format});
    EXPECT_EQ(fs::file_size(path), size);
  }
}

TEST(SaveFiles, SurviveAWriteThatFails) {
  const Scratch scratch;
  const fs::path path = scratch.write("game", "the good save");
  const Ledger large = large_ledger();
  const int status = with_room_for(50'000, SIG_IGN, [&] {
    const ExpectedError expected(ErrorCode::io, "cannot write", "game", "too large");
    return raises([&] { save(large, path); }, expected) ? 7 : 1;
  });
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 7);
  EXPECT_EQ(contents_of(path), "the good save");
  EXPECT_EQ(scratch.count(), 1);
}

TEST(SaveFiles, KeepTheirPermissionsAndTheLinksToThem) {
  const Scratch scratch;
  const fs::path real = scratch.write("real", "old");
  const fs::perms private_to_owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(real, private_to_owner);
  fs::create_symlink("real", scratch / "link");
  save(sample_ledger(), scratch / "link");
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(contents_of(real), saved_as(Format::binary, sample_ledger()));
  EXPECT_EQ(fs::status(real).permissions(), private_to_owner);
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
  std::ifstream folder(fixture(""));
  EXPECT_ERROR(load(ledger, folder), io, "<stream>", "directory");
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
