// What the command asks of the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace command {

/// While it lasts, the terminal takes UTF-8. On Windows, utf8.manifest does that for the arguments.
class Utf8Terminal {
 public:
  Utf8Terminal() noexcept;
  Utf8Terminal(const Utf8Terminal&) = delete;
  Utf8Terminal& operator=(const Utf8Terminal&) = delete;
  ~Utf8Terminal();  // NOLINT(performance-trivially-destructible): on Windows it has work
};

/// Whether standard error is a terminal that can wipe a line.
[[nodiscard]] bool errors_go_to_terminal() noexcept;

/// Then nothing else may be printed, since it would become part of the file.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& file);

/// What differs after any write to a file, or once another has taken its name.
struct Stamp {
  std::uint64_t inode;
  std::int64_t size;
  std::int64_t seconds;
  std::int64_t nanoseconds;

  bool operator==(const Stamp&) const = default;
};

/// Nothing if there is no file.
[[nodiscard]] std::optional<Stamp> stamp_of(const std::filesystem::path& path);

/// Makes an empty file, or returns false if the name is taken. On Windows it gets its folder's
/// rights.
[[nodiscard]] bool claim_name(const std::filesystem::path& path,
                              std::filesystem::perms permissions);

}  // namespace command
