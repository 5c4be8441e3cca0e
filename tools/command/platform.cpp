#include "platform.hpp"

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include <tarn/io/paths.hpp>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace command {

#ifdef _WIN32

namespace {

const UINT usual_code_page = ::GetConsoleOutputCP();

std::optional<Stamp> stamp_of_open(HANDLE file) noexcept {
  BY_HANDLE_FILE_INFORMATION status{};
  if (::GetFileInformationByHandle(file, &status) == 0) return std::nullopt;
  const auto joined = [](std::uint64_t high, DWORD low) { return (high << 32U) | low; };
  constexpr std::int64_t ticks_per_second = 10'000'000;
  const auto ticks = static_cast<std::int64_t>(
      joined(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime));
  return Stamp{joined(status.nFileIndexHigh, status.nFileIndexLow),
               static_cast<std::int64_t>(joined(status.nFileSizeHigh, status.nFileSizeLow)),
               ticks / ticks_per_second, ticks % ticks_per_second * 100};
}

}  // namespace

Utf8Terminal::Utf8Terminal() noexcept { ::SetConsoleOutputCP(CP_UTF8); }
Utf8Terminal::~Utf8Terminal() { ::SetConsoleOutputCP(usual_code_page); }

bool errors_go_to_terminal() noexcept {
  const HANDLE errors = ::GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return ::GetConsoleMode(errors, &mode) != 0 &&
         ::SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool is_standard_output(const std::filesystem::path& file) {
  const std::optional<Stamp> output = stamp_of_open(::GetStdHandle(STD_OUTPUT_HANDLE));
  return file == "CON" || (output && output == stamp_of(file));
}

std::optional<Stamp> stamp_of(const std::filesystem::path& path) {
  const HANDLE file = ::CreateFileW(path.c_str(), 0, 0, nullptr, OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return std::nullopt;
  const std::optional<Stamp> stamp = stamp_of_open(file);
  ::CloseHandle(file);
  return stamp;
}

bool claim_name(const std::filesystem::path& path, std::filesystem::perms /*permissions*/) {
  const HANDLE claim =
      ::CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr);
  if (claim == INVALID_HANDLE_VALUE) {
    const auto error = static_cast<int>(::GetLastError());
    if (error == ERROR_FILE_EXISTS) return false;
    throw std::system_error(error, std::system_category(),
                            "cannot write " + tarn::detail::io::text_of(path));
  }
  const bool is_file = ::GetFileType(claim) == FILE_TYPE_DISK;  // a name such as NUL is a device's
  ::CloseHandle(claim);
  return is_file;
}

#else

Utf8Terminal::Utf8Terminal() noexcept = default;
Utf8Terminal::~Utf8Terminal() = default;

bool errors_go_to_terminal() noexcept { return ::isatty(STDERR_FILENO) == 1; }

bool is_standard_output(const std::filesystem::path& file) {
  struct stat named{};
  struct stat output{};
  return ::stat(file.c_str(), &named) == 0 && ::fstat(STDOUT_FILENO, &output) == 0 &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

std::optional<Stamp> stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
#else
  const timespec written = status.st_mtim;
#endif
  return Stamp{status.st_ino, status.st_size, written.tv_sec, written.tv_nsec};
}

bool claim_name(const std::filesystem::path& path, std::filesystem::perms permissions) {
  const auto mode = (static_cast<mode_t>(permissions) & 0666U) | 0600U;
  const int claim = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (claim < 0 && errno == EEXIST) return false;
  if (claim < 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + tarn::detail::io::text_of(path));
  }
  ::close(claim);
  return true;
}

#endif

}  // namespace command
