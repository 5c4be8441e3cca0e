// The form that all files of the database share: a record a line, fields between semicolons, and
// comments after '#'.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unicode {

/// The code points from `first` to `last`, both included.
struct Range {
  char32_t first;
  char32_t last;
};

/// One line of a file. Each way to read a field throws `FileError` if the field is not of that
/// form; `what` names the field in the message.
class Record {
 public:
  Record(const std::filesystem::path& file, std::size_t line, std::string_view text);

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }

  [[nodiscard]] std::string_view text(std::size_t field) const { return fields_.at(field); }
  /// Letters, digits and underscores.
  [[nodiscard]] std::string word(std::size_t field, const std::string& what) const;
  [[nodiscard]] std::string one_of(std::size_t field, const std::string& what,
                                   std::span<const std::string_view> choices) const;
  [[nodiscard]] unsigned number(std::size_t field, const std::string& what, unsigned most) const;
  /// "03B1".
  [[nodiscard]] char32_t code_point(std::size_t field) const;
  /// "03B1" or "03B1..03C9".
  [[nodiscard]] Range range(std::size_t field) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[nodiscard]] char32_t to_code_point(std::string_view digits) const;

  const std::filesystem::path* file_;
  std::size_t line_;
  std::vector<std::string_view> fields_;
};

/// Calls `visit` on each record. There must be one at least, and each must have `fields` fields.
void for_each_record(const std::filesystem::path& file, std::size_t fields,
                     const std::function<void(const Record&)>& visit);

}  // namespace unicode
