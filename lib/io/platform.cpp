// All that tarn-io asks of the operating system: Windows first, and then POSIX.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/io/text.hpp>

#include "files.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace tarn::detail::io {
namespace {

namespace fs = std::filesystem;

/// `path` is the one that the user gave.
[[noreturn]] void raise_failure(std::string_view action, const fs::path& path,
                                std::string_view cause) {
  raise(ErrorCode::io, {"cannot ", action, " ", text_of(path), ": ", cause});
}

fs::path draft_beside(const fs::path& target, std::int64_t process, int attempt) {
  std::string name = ".";
  name.append(cut_short(text_of(target.filename()), 200)).append(".");
  name.append(std::to_string(process)).append("-").append(std::to_string(attempt)).append(".tmp");
  return fs::path(target).replace_filename(path_of(name));
}

#ifdef _WIN32

/// What a call gives that fills a buffer, or else says how large it must be. Empty if it fails.
std::wstring text_from(const auto& fill) {
  std::wstring text;
  for (DWORD size = MAX_PATH; size > text.size();) {
    text.resize(size);
    size = fill(text.data(), size);
    if (size < text.size()) text.resize(size);
  }
  return text;
}

/// The form of a path that may be longer than 260 characters.
std::wstring long_form(const fs::path& path) {
  const std::wstring full = text_from([&](wchar_t* out, DWORD room) {
    return ::GetFullPathNameW(path.c_str(), room, out, nullptr);
  });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

/// An open file. `action` and `path` are for errors.
class Handle {
 public:
  Handle(std::string_view action, const fs::path& path) noexcept : action_(action), path_(&path) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (handle_ != INVALID_HANDLE_VALUE) ::CloseHandle(handle_);
  }

  [[nodiscard]] bool open(const std::wstring& name, DWORD access, DWORD disposition,
                          DWORD attributes = 0, SECURITY_ATTRIBUTES* rights = nullptr) noexcept {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    handle_ =
        ::CreateFileW(name.c_str(), access, sharing, rights, disposition, attributes, nullptr);
    return handle_ != INVALID_HANDLE_VALUE;
  }
  /// False if there is no such file.
  [[nodiscard]] bool open_existing(DWORD access) {
    const std::wstring name = long_form(*path_);
    if (open(name, access, OPEN_EXISTING)) return true;
    const DWORD error = ::GetLastError();
    if (error == ERROR_FILE_NOT_FOUND) return false;
    const DWORD attributes = ::GetFileAttributesW(name.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
      raise_failure(action_, *path_, std::generic_category().message(EISDIR));
    }
    fail(error);
  }
  [[nodiscard]] HANDLE get() const noexcept { return handle_; }
  [[nodiscard]] bool is_on_disk() const noexcept {
    return ::GetFileType(handle_) == FILE_TYPE_DISK;
  }

  [[noreturn]] void fail(DWORD error) const {
    if (error == ERROR_SHARING_VIOLATION) raise_failure(action_, *path_, "a program has it open");
    const std::error_code code(static_cast<int>(error), std::system_category());
    raise_failure(action_, *path_, code.default_error_condition().message());
  }
  void check(bool succeeded) const {
    if (!succeeded) fail(::GetLastError());
  }

  [[nodiscard]] std::size_t read(std::span<char> room) const {
    DWORD got = 0;
    check(::ReadFile(handle_, room.data(), at_once(room.size()), &got, nullptr) != 0 ||
          ::GetLastError() == ERROR_BROKEN_PIPE);
    return got;
  }
  void write(std::string_view bytes) const {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
      check(::WriteFile(handle_, bytes.data(), at_once(bytes.size()), &written, nullptr) != 0);
    }
  }
  void close() { check(::CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE)) != 0); }

 private:
  static DWORD at_once(std::size_t bytes) noexcept {
    return static_cast<DWORD>(std::min<std::size_t>(bytes, 1U << 24U));
  }

  HANDLE handle_ = INVALID_HANDLE_VALUE;
  std::string_view action_;
  const fs::path* path_;
};

/// Who may use the file. Empty if its file system does not say.
std::vector<std::byte> access_list_of(const std::wstring& name) {
  DWORD size = 0;
  ::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> list(size);
  if (::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0) {
    list.clear();
  }
  return list;
}

/// With the access list of any file that is there, and hidden if that is.
std::wstring open_beside(Handle& file, const std::wstring& target) {
  std::vector<std::byte> list = access_list_of(target);
  SECURITY_ATTRIBUTES rights{sizeof(rights), list.empty() ? nullptr : list.data(), FALSE};
  const DWORD old = ::GetFileAttributesW(target.c_str());
  const DWORD attributes = old == INVALID_FILE_ATTRIBUTES ? 0 : old & FILE_ATTRIBUTE_HIDDEN;
  for (int attempt = 0;; ++attempt) {
    std::wstring draft = draft_beside(target, ::GetCurrentProcessId(), attempt).native();
    if (file.open(draft, GENERIC_WRITE, CREATE_NEW, attributes, &rights)) return draft;
    file.check(::GetLastError() == ERROR_FILE_EXISTS);
  }
}

/// Windows refuses while either file is open, as it is for a moment under a virus scanner.
void move_over(const Handle& file, const std::wstring& draft, const std::wstring& target) {
  constexpr DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
  for (DWORD wait = 1; ::MoveFileExW(draft.c_str(), target.c_str(), flags) == 0; wait *= 2) {
    const DWORD error = ::GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) file.fail(error);
    if (wait > 512) file.fail(ERROR_SHARING_VIOLATION);
    ::Sleep(wait);
  }
}

}  // namespace

QuietPipes::QuietPipes() noexcept : blocks_(false) {}
QuietPipes::~QuietPipes() = default;

std::string read_file(const fs::path& path, const Limits& limits) {
  Handle file("read", path);
  if (!file.open_existing(GENERIC_READ)) file.fail(ERROR_FILE_NOT_FOUND);
  LARGE_INTEGER size{};
  file.check(!file.is_on_disk() || ::GetFileSizeEx(file.get(), &size) != 0);
  return read_all(static_cast<std::uint64_t>(size.QuadPart), text_of(path), limits,
                  [&file](std::span<char> room) { return file.read(room); });
}

void replace_file(const fs::path& path, FunctionRef<void(Sink)> write) {
  std::wstring target = long_form(path);
  if (Handle old("write", path); old.open_existing(GENERIC_WRITE)) {
    if (!old.is_on_disk()) {
      write([&old](std::string_view bytes) { old.write(bytes); });
      return old.close();
    }
    const std::wstring behind_links = text_from([&old](wchar_t* out, DWORD room) {
      return ::GetFinalPathNameByHandleW(old.get(), out, room, FILE_NAME_NORMALIZED);
    });
    if (!behind_links.empty()) target = behind_links;
  }

  Handle file("write", path);
  const std::wstring draft = open_beside(file, target);
  Undo discard([&draft] { ::DeleteFileW(draft.c_str()); });
  write([&file](std::string_view bytes) { file.write(bytes); });
  file.check(::FlushFileBuffers(file.get()) != 0);
  file.close();
  move_over(file, draft, target);
  discard.dismiss();
}

#else

/// An open file. `action` and `path` are for errors.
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
    if (!succeeded) raise_failure(action_, *path_, std::generic_category().message(errno));
  }

  [[nodiscard]] std::size_t read(std::span<char> room) const {
    for (;;) {
      const ssize_t got = ::read(number_, room.data(), room.size());
      if (got >= 0) return static_cast<std::size_t>(got);
      check(errno == EINTR);
    }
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
  for (int attempt = 0;; ++attempt) {
    fs::path draft = draft_beside(target, ::getpid(), attempt);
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

std::string read_file(const fs::path& path, const Limits& limits) {
  Descriptor file("read", path);
  struct stat status{};
  file.check(file.open(path, O_RDONLY) && ::fstat(file.number(), &status) == 0);
  const auto expected = static_cast<std::uint64_t>(S_ISREG(status.st_mode) ? status.st_size : 0);
  return read_all(expected, path.native(), limits,
                  [&file](std::span<char> room) { return file.read(room); });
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

#endif

}  // namespace tarn::detail::io
