#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace console {

enum class Align : std::uint8_t { left, right };

/// Rows of text, printed with each column as wide as its widest cell.
class Table {
 public:
  struct Column {
    std::string title;
    Align align = Align::left;
  };

  explicit Table(const std::vector<Column>& columns);

  /// One cell for each column. Only the last may go beyond ASCII.
  void add(std::vector<std::string> row);

  friend std::ostream& operator<<(std::ostream& out, const Table& table);

 private:
  std::vector<Align> aligns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace console
