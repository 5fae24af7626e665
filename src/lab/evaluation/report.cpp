#include "lab/evaluation/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

std::string TableText(const ScoreTable& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  const auto add_column = [&](const std::string& heading, const auto& cell_of, bool at_left) {
    std::vector<std::string> cells{heading};
    std::ranges::transform(table.rows, std::back_inserter(cells), cell_of);
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      lines[i] += at_left ? fmt::format("{:<{}}", cells[i], width) : fmt::format("  {:>{}}", cells[i], width);
    }
  };
  add_column("", [](const auto& row) { return row.key; }, true);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const ScoreTable::Column& column = table.columns[i];
    add_column(
        column.key, [&](const auto& row) { return ScoreText(row.values.at(i), column.decimals); }, false);
  }
  return fmt::format("\n{}\n{}\n", table.title, fmt::join(lines, "\n"));
}

}  // namespace

double Ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

std::string ScoreText(double value, int decimals, const char* of_nothing) {
  return std::isfinite(value) ? fmt::format("{:.{}f}", value, decimals) : of_nothing;
}

std::string ReportText(const Report& report) {
  std::string text = report.title + '\n';
  for (const ScoreTable& table : report.tables) text += TableText(table);
  return text;
}

std::string ReportJson(const Report& report) {
  std::vector<std::string> tables;
  tables.reserve(report.headlines.size() + report.tables.size());
  for (const auto& [key, value] : report.headlines)
    tables.push_back(fmt::format(R"("{}":{})", key, ScoreText(value, 4, "null")));
  for (const ScoreTable& table : report.tables) {
    std::vector<std::string> rows;
    for (const ScoreTable::Row& row : table.rows) {
      std::vector<std::string> cells;
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const auto& [key, decimals] = table.columns[i];
        cells.push_back(
            fmt::format(R"("{}":{})", key, ScoreText(row.values.at(i), decimals > 0 ? 3 : 0, "null")));
      }
      rows.push_back(fmt::format(R"("{}":{{{}}})", row.key, fmt::join(cells, ",")));
    }
    tables.push_back(fmt::format(R"("{}":{{{}}})", table.key, fmt::join(rows, ",")));
  }
  return fmt::format("{{{}}}\n", fmt::join(tables, ","));
}

}  // namespace lookout
