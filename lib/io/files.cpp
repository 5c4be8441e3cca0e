#include "files.hpp"

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <istream>
#include <optional>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t read_block = std::size_t{64} << 10U;

/// An open file. `action` and `path` are for errors: the path is the one that the user gave.
class Descriptor {
 public:
  Descriptor(std::string_view action, const fs::path& path) noexcept
      : action_(action), path_(&path) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] bool open(const fs::path& path, int flags, mode_t mode = 0) noexcept {
    number_ = ::open(path.c_str(), flags | O_CLOEXEC, mode);
    return number_ >= 0;
  }
  [[nodiscard]] bool duplicate(int other) noexcept {
    number_ = ::fcntl(other, F_DUPFD_CLOEXEC, 0);
    return number_ >= 0;
  }
  [[nodiscard]] int number() const noexcept { return number_; }

  /// Raises `errno` unless the call `succeeded`.
  void check(bool succeeded) const {
    if (succeeded) return;
    const std::string cause = std::generic_category().message(errno);
    raise(ErrorCode::io, {"cannot ", action_, " ", path_->native(), ": ", cause});
  }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      check(written >= 0 || errno == EINTR);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  void close() { check(::close(std::exchange(number_, -1)) == 0); }

 private:
  int number_ = -1;
  std::string_view action_;
  const fs::path* path_;
};

/// The number in a path such as /dev/fd/1, which names a file that this process has open.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code none;
  const std::string name = path.filename().native();
  int number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ec != std::errc{}) return {};
  return fs::equivalent(path.parent_path(), "/dev/fd", none) ? std::optional(number) : std::nullopt;
}

/// Unlike `canonical`, this also follows a link whose target does not exist yet, and stops at a
/// descriptor.
fs::path follow_links(fs::path path) {
  std::error_code not_a_link;
  for (int hops = 0; hops < 40 && !descriptor_named(path); ++hops) {
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

fs::path open_beside(Descriptor& file, const fs::path& target, mode_t mode) {
  const std::string stem =
      std::string(".").append(cut_short(target.filename().native(), 200)).append(".");
  for (int attempt = 0;; ++attempt) {
    fs::path draft = target.parent_path() /
                     (stem + std::to_string(::getpid()) + "-" + std::to_string(attempt) + ".tmp");
    if (file.open(draft, O_WRONLY | O_CREAT | O_EXCL, mode)) return draft;
    file.check(errno == EEXIST);
  }
}

/// As far as this user and this file system may: the group alone, if not the owner.
void copy_rights(const Descriptor& file, const struct stat& old) noexcept {
  for (const uid_t owner : {old.st_uid, static_cast<uid_t>(-1)}) {
    if (::fchown(file.number(), owner, old.st_gid) == 0) break;
  }
  ::fchmod(file.number(), old.st_mode & 0777U);
}

sigset_t only_sigpipe() noexcept {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGPIPE);
  return set;
}

bool sigpipe_is_pending() noexcept {
  sigset_t pending;
  return ::sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

/// Makes a rename last. Not every file system can, and the file is whole either way.
void sync_folder(const fs::path& file) {
  Descriptor folder("sync", file);
  if (folder.open(file.parent_path() / ".", O_RDONLY | O_DIRECTORY)) ::fsync(folder.number());
}

}  // namespace

QuietPipes::QuietPipes() noexcept {
  const sigset_t set = only_sigpipe();
  sigset_t before;
  ::pthread_sigmask(SIG_BLOCK, &set, &before);
  blocks_ = sigismember(&before, SIGPIPE) == 0;
}

QuietPipes::~QuietPipes() {
  if (!blocks_) return;
  const sigset_t set = only_sigpipe();
  if (int taken = 0; sigpipe_is_pending()) ::sigwait(&set, &taken);
  ::pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

void check_file_size(std::uint64_t size, std::string_view name, const Limits& limits) {
  if (size > limits.file_bytes) raise_limit(name, "its size", "file_bytes", limits.file_bytes);
}

std::string read_file(const fs::path& path, const Limits& limits) {
  Descriptor file("read", path);
  struct stat status{};
  file.check(file.open(path, O_RDONLY) && ::fstat(file.number(), &status) == 0);
  const auto expected = static_cast<std::size_t>(S_ISREG(status.st_mode) ? status.st_size : 0);
  check_file_size(expected, path.native(), limits);

  std::string bytes(expected + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(size + read_block);
    const ssize_t got = ::read(file.number(), &bytes[size], bytes.size() - size);
    file.check(got >= 0 || errno == EINTR);
    if (got == 0) {
      bytes.resize(size);
      return bytes;
    }
    if (got > 0) size += static_cast<std::size_t>(got);
    check_file_size(size, path.native(), limits);
  }
}

std::string read_stream(std::istream& in, std::string_view name, const Limits& limits) {
  if (!in) raise(ErrorCode::io, {"cannot read ", name, ": the stream is not open, or has failed"});
  // Through the buffer, so that a stream which throws at its end can be read too.
  std::string bytes;
  for (std::streamsize got = 1; got > 0;) {
    const std::size_t size = bytes.size();
    bytes.resize(size + read_block);
    try {
      got = in.rdbuf()->sgetn(&bytes[size], read_block);
    } catch (const std::ios_base::failure& failure) {
      raise(ErrorCode::io, {"cannot read ", name, ": ", failure.code().message()});
    }
    bytes.resize(size + static_cast<std::size_t>(got));
    check_file_size(bytes.size(), name, limits);
  }
  return bytes;
}

void replace_file(const fs::path& path, FunctionRef<void(Sink)> write) {
  Descriptor file("write", path);
  const auto sink = [&file](std::string_view bytes) { file.write(bytes); };
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  file.check(exists || errno == ENOENT);
  const fs::path target = follow_links(path);
  const std::optional<int> open_already = descriptor_named(target);
  if (open_already || (exists && !S_ISREG(old.st_mode))) {
    const QuietPipes quiet;
    file.check(open_already ? file.duplicate(*open_already) : file.open(path, O_WRONLY));
    write(sink);
    return file.close();
  }

  file.check(!exists || ::access(path.c_str(), W_OK) == 0);
  const mode_t mode = exists ? old.st_mode & 0777U : 0666U;
  const fs::path draft = open_beside(file, target, mode);
  Undo discard([&draft] { ::unlink(draft.c_str()); });
  if (exists) copy_rights(file, old);
  write(sink);
  file.check(::fsync(file.number()) == 0);
  file.close();
  file.check(std::rename(draft.c_str(), target.c_str()) == 0);
  discard.dismiss();
  sync_folder(target);
}

}  // namespace tarn::detail::io
