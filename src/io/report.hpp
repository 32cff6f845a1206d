// Named facts and tables, shown to people or to scripts.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace xlawire::tool {

/// A value in both of its spellings.
struct Cell {
  Cell(std::string_view words);
  Cell(const std::string& words) : Cell(std::string_view(words)) {}
  Cell(const char* words) : Cell(std::string_view(words)) {}
  Cell(double number);
  Cell(std::integral auto number) : Cell(std::to_string(number), std::to_string(number)) {}
  /// A number that people see with a unit.
  Cell(std::string shown, std::string number);

  static Cell bytes(std::size_t count);
  static Cell percent(double part, double whole);

  std::string text;
  std::string json;
  bool is_number = true;
};

class Report {
 public:
  /// Keys are words joined by underscores.
  void add(std::string_view key, const Cell& value);

  /// Begins a table. People see its first rows, and nothing if it has none.
  void add_table(std::string_view key, std::initializer_list<std::string_view> columns);
  /// Adds to the last table a cell for each column.
  void add_row(std::initializer_list<Cell> cells);

  [[nodiscard]] std::string text() const;
  /// One object on one line.
  [[nodiscard]] std::string json() const;

 private:
  /// A fact has no columns and one cell.
  struct Item {
    std::string_view key;
    std::vector<std::string_view> columns;
    std::vector<Cell> cells;
  };

  static std::string table_text(const Item& table);

  std::vector<Item> items_;
};

}  // namespace xlawire::tool
