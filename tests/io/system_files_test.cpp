// Links, rights, pipes and writers that fail, as each operating system has them.
#include "io/scratch.hpp"
#include "support/errors.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace tarn::test::saved::system_files {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

TEST(SaveFiles, ThatAreReadOnlyOrOpenElsewhereAreRefusedAndKept) {
  const Scratch scratch;
  const fs::path path = scratch.write("game", "the good save");
  {
    const std::ifstream reader(path);
    EXPECT_ERROR(save(sample_ledger(), path), io, "game", "a program has it open");
  }
  EXPECT_EQ(scratch.count(), 1);
  ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY);
  if (!std::ofstream(path, std::ios::app)) {  // Wine lets root write to it
    EXPECT_ERROR(save(sample_ledger(), path), io, "game", "denied");
  }
  ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
  EXPECT_EQ(contents_of(path), "the good save");
}

TEST(SaveFiles, MayHavePathsOfMoreThan260Characters) {
  const Scratch scratch;
  const fs::path path = scratch / std::string(250, 'x');
  save(empty_ledger(), path);
  save(sample_ledger(), path);
  Ledger ledger = empty_ledger();
  load(ledger, path);
  EXPECT_EQ(ledger.size(), 7U);
  EXPECT_NE(::DeleteFileW((LR"(\\?\)" + path.native()).c_str()), 0);
}

TEST(SaveFiles, GoInPlaceToAPipe) {
  const std::string name = R"(\\.\pipe\tarn-)" + std::to_string(::GetCurrentProcessId());
  std::string bytes(1U << 16U, '\0');
  DWORD size = 1U << 16U;
  const HANDLE pipe =
      ::CreateNamedPipeA(name.c_str(), PIPE_ACCESS_INBOUND, 0, 1, 0, size, 0, nullptr);
  save(sample_ledger(), name);
  EXPECT_NE(::ReadFile(pipe, bytes.data(), size, &size, nullptr), 0);
  ::CloseHandle(pipe);
  EXPECT_EQ(bytes.substr(0, size), saved_as(Format::binary, sample_ledger()));
}

#endif

#if defined(_WIN32) || defined(__EMSCRIPTEN__)

TEST(SaveFiles, MeetSignalsOwnersAndDescriptors) { GTEST_SKIP() << "this needs fork and signals"; }

#else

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

#endif

}  // namespace
}  // namespace tarn::test::saved::system_files
