#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "io/sample.hpp"

namespace tarn::test::saved {

inline constexpr std::array both_formats{Format::binary, Format::json};

inline std::filesystem::path fixture(std::string_view name) {
  return std::filesystem::path(TARN_IO_FILES) / name;
}

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// With the first `from`, which must be there, replaced.
inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

inline std::string joined(const Report& report) {
  std::string text;
  for (const std::string& warning : report.warnings) text += warning + "\n";
  return text;
}

inline Ledger large_ledger() {
  Ledger ledger = empty_ledger();
  ledger.create_many(10'000, Position{});
  return ledger;
}

/// A folder that goes when the test ends.
class Scratch {
 public:
  Scratch() {
    do {
      folder_ = std::filesystem::temp_directory_path() /
                ("tarn-io-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(folder_));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }
  [[nodiscard]] std::ptrdiff_t count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): the file is the point
  std::filesystem::path write(std::string_view name, std::string_view text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace tarn::test::saved
