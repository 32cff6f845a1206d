#include "io/report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/terminal.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

constexpr std::size_t kRowsShown = 10;
constexpr std::size_t kWidestCell = 120;

std::string number_text(double number, auto... format) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, format...).ptr};
}

std::string shortened(std::string text) {
  if (text.size() <= kWidestCell) return text;
  std::size_t size = kWidestCell;
  while ((text[size] & 0xc0) == 0x80) --size;  // Not inside a character.
  text.resize(size);
  return text += "...";
}

std::string words(std::string_view key) {
  std::string text(key);
  std::ranges::replace(text, '_', ' ');
  return text;
}

}  // namespace

Cell::Cell(std::string_view words)
    : text(shortened(printable(words))), json(printable_json(words)), is_number(false) {}

Cell::Cell(double number)
    : Cell(number_text(number, std::chars_format::general, 9),
           std::isfinite(number) ? number_text(number) : "null") {}

Cell::Cell(std::string shown, std::string number)
    : text(std::move(shown)), json(std::move(number)) {}

Cell Cell::bytes(std::size_t count) { return {size_text(count), std::to_string(count)}; }

Cell Cell::percent(double part, double whole) {
  const double share = part / whole * 100;
  const std::string number =
      number_text(std::isfinite(share) ? share : 0, std::chars_format::fixed, 1);
  return {number + "%", number};
}

void Report::add(std::string_view key, const Cell& value) { items_.push_back({key, {}, {value}}); }

void Report::add_table(std::string_view key, std::initializer_list<std::string_view> columns) {
  items_.push_back({key, columns, {}});
}

void Report::add_row(std::initializer_list<Cell> cells) {
  for (const Cell& cell : cells) items_.back().cells.push_back(cell);
}

std::string Report::table_text(const Item& table) {
  const std::size_t columns = table.columns.size();
  const std::size_t rows = table.cells.size() / columns;
  // A line that stands for one row saves nothing.
  const std::size_t shown = rows <= kRowsShown + 1 ? rows : kRowsShown;
  std::vector<std::string> cells;
  cells.reserve((1 + shown) * columns);
  for (const std::string_view column : table.columns) cells.push_back(words(column));
  for (std::size_t i = 0; i != shown * columns; ++i) cells.push_back(table.cells[i].text);
  std::vector<std::size_t> widths(columns);
  for (std::size_t i = 0; i != cells.size(); ++i) {
    widths[i % columns] = std::max(widths[i % columns], cells[i].size());
  }

  std::string text = concat({"\n", words(table.key), ":\n"});
  for (std::size_t i = 0; i != cells.size(); ++i) {
    const std::string padding(widths[i % columns] - cells[i].size(), ' ');
    const bool is_number = table.cells[i % columns].is_number;
    const bool is_last = i % columns == columns - 1;
    text += concat({"  ", is_number ? padding : "", cells[i],
                    is_last     ? "\n"
                    : is_number ? ""
                                : padding});
  }
  if (shown != rows) text += concat({"  and ", std::to_string(rows - shown), " more\n"});
  return text;
}

std::string Report::text() const {
  std::size_t width = 0;
  for (const Item& item : items_) {
    if (item.columns.empty()) width = std::max(width, item.key.size());
  }
  std::string facts;
  std::string tables;
  for (const Item& item : items_) {
    if (item.columns.empty()) {
      const std::string padding(width + 1 - item.key.size(), ' ');
      facts += concat({words(item.key), ":", padding, item.cells[0].text, "\n"});
    } else if (!item.cells.empty()) {
      tables += table_text(item);
    }
  }
  return facts + tables;
}

std::string Report::json() const {
  std::string text;
  for (const Item& item : items_) {
    text += concat({text.empty() ? "{" : ",", printable_json(item.key), ":"});
    if (item.columns.empty()) {
      text += item.cells[0].json;
      continue;
    }
    text += '[';
    for (std::size_t i = 0; i != item.cells.size(); ++i) {
      const std::size_t column = i % item.columns.size();
      text +=
          concat({i == 0 ? "" : ",", column == 0 ? "{" : "", printable_json(item.columns[column]),
                  ":", item.cells[i].json, column + 1 == item.columns.size() ? "}" : ""});
    }
    text += ']';
  }
  return text + "}\n";
}

}  // namespace xlawire::tool
