#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace lookout {

// Keys are plain words with underscores: they are printed as they are, in every form.
struct ScoreTable {
  struct Column {
    std::string key;
    int decimals = 1;
  };
  struct Row {
    std::string key;
    std::vector<double> values;  // NaN where there was nothing to count.
  };

  std::string key;
  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows{};
  std::string charted{};  // A column in per cent that is also drawn as bars.
};

using Xy = std::array<float, 2>;

// Both axes run from 0 to 1.
struct Plot {
  struct Curve {
    std::string name;
    std::vector<Xy> points;
  };

  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves{};
};

// A square of the world seen from above, with x up the page.
struct Picture {
  enum class Ink : std::uint8_t { kContext, kTruth, kResult, kWrong };
  struct Layer {
    Ink ink = Ink::kContext;
    std::string legend;
    std::vector<Xy> dots_m{};
    std::vector<std::array<Xy, 4>> outlines_m{};
  };

  std::string caption;
  Xy centre_m{};
  float side_m = 0;
  std::vector<Layer> layers{};
  std::string command{};  // That shows more of it, if any does.
};

struct Report {
  std::string title;
  std::vector<ScoreTable> tables{};
  std::vector<Plot> plots{};
  std::vector<Picture> pictures{};
  std::string pictures_title = "The worst cases";
  std::vector<std::pair<std::string, double>> headlines{};  // Only JSON repeats these, beside the tables.
};

// NaN of nothing.
double Ratio(double part, double whole);
inline double Percent(double part, double whole) { return 100 * Ratio(part, whole); }

std::string ScoreText(double value, int decimals, const char* of_nothing = "-");

std::string ReportText(const Report& report);
// {"table": {"row": {"column": value}}}
std::string ReportJson(const Report& report);
// A page that needs no other file.
std::string ReportHtml(const Report& report);

}  // namespace lookout
