#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace unicode {

/// A file is missing or malformed.
struct FileError : std::runtime_error {
  FileError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}

  FileError(const std::filesystem::path& file, std::size_t line, const std::string& cause)
      : FileError(file.string() + ":" + std::to_string(line), cause) {}
};

}  // namespace unicode
