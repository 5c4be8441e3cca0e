#include "table.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

namespace console {

Table::Table(const std::vector<Column>& columns) : widths_(columns.size()) {
  std::vector<std::string> titles;
  for (const auto& [title, align] : columns) {
    titles.push_back(title);
    aligns_.push_back(align);
  }
  add(std::move(titles));
}

void Table::add(std::vector<std::string> row) {
  for (std::size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], row[i].size());
  rows_.push_back(std::move(row));
}

std::ostream& operator<<(std::ostream& out, const Table& table) {
  for (const auto& row : table.rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(table.widths_[i] - row[i].size(), ' ');
      line.append("  ").append(table.aligns_[i] == Align::left ? row[i] + padding
                                                               : padding + row[i]);
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
  return out;
}

}  // namespace console
