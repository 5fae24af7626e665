#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "lab/evaluation/report.hpp"

// Built as a document tree, so that no file's name can turn into markup.

namespace lookout {
namespace {

constexpr const char* kStyle = R"(
body { font: 15px/1.4 sans-serif; color: #222; background: #fff; max-width: 1120px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; word-wrap: break-word } h2 { font-size: 1.1em; margin-top: 2em }
section { overflow-x: auto } table { border-collapse: collapse }
td, th { padding: .25em .6em; text-align: right; border-bottom: 1px solid #ddd }
th:first-child { text-align: left }
figure { display: inline-block; vertical-align: top; width: 350px; margin: 0 20px 20px 0 }
figcaption { font-size: .87em; word-wrap: break-word } span { margin-right: 1em; white-space: nowrap }
code { display: block; margin-top: .4em; padding: .3em; background: #f2f2f2; user-select: all }
svg path { fill: none; stroke-linecap: round; stroke-linejoin: round } svg text { font-size: 12px }
)";

// By Picture::Ink. Okabe and Ito's, which the colour-blind tell apart.
constexpr std::array kInks{"#999999", "#009e73", "#0072b2", "#d55e00", "#cc79a7"};
constexpr float kFigurePx = 350;

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node AddElement(pugi::xml_node parent, const char* name, Attributes attributes = {},
                          const std::string& text = "") {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
  if (!text.empty()) node.text() = text.c_str();
  return node;
}

void AddPath(pugi::xml_node svg, const std::string& steps, const char* colour, float width_px) {
  AddElement(svg, "path", {{"d", steps}, {"stroke", colour}, {"stroke-width", fmt::to_string(width_px)}});
}

void AddSvgText(pugi::xml_node svg, const std::string& placing, const std::string& text) {
  AddElement(svg, "text", {{"transform", placing}, {"text-anchor", "middle"}}, text);
}

std::string Through(const auto& points, const auto& to_px) {
  std::string steps;
  for (const Xy& point : points) {
    steps += fmt::format("{}{:.1f}", steps.empty() ? 'M' : 'L', fmt::join(to_px(point), " "));
  }
  return steps;
}

struct Figure {
  Figure(pugi::xml_node body, const std::string& caption) {
    const pugi::xml_node figure = AddElement(body, "figure");
    const std::string side = fmt::to_string(kFigurePx);
    svg = AddElement(figure, "svg",
                     {{"width", side}, {"height", side}, {"role", "img"}, {"aria-label", caption}});
    legend = AddElement(AddElement(figure, "figcaption", {}, caption), "div");
  }

  void AddLegend(const char* colour, const std::string& name) const {
    AddElement(AddElement(legend, "span", {{"style", fmt::format("color:{}", colour)}}, "■ "), "b", {}, name);
    AddElement(legend, "i", {}, " ");
  }

  pugi::xml_node svg;
  pugi::xml_node legend;
};

void AddTable(pugi::xml_node body, const ScoreTable& scores) {
  AddElement(body, "h2", {}, scores.title);
  const pugi::xml_node table = AddElement(AddElement(body, "section"), "table");
  const pugi::xml_node headings = AddElement(table, "tr");
  AddElement(headings, "th");
  for (const auto& column : scores.columns) AddElement(headings, "th", {}, column.key);
  for (const ScoreTable::Row& row : scores.rows) {
    const pugi::xml_node line = AddElement(table, "tr");
    AddElement(line, "th", {}, row.key);
    for (std::size_t i = 0; i < scores.columns.size(); ++i) {
      const double value = row.values.at(i);
      const pugi::xml_node cell = AddElement(line, "td", {}, ScoreText(value, scores.columns[i].decimals));
      if (scores.columns[i].key != scores.charted || !std::isfinite(value)) continue;
      const pugi::xml_node bar = AddElement(cell, "svg", {{"width", "116"}, {"height", "10"}});
      AddPath(bar, "M12 5h100", "#e4e4e4", 8);
      AddPath(bar, fmt::format("M12 5h{:.1f}", std::max(value, 0.0)), kInks[2], 8);
    }
  }
}

void AddPlot(pugi::xml_node body, const Plot& plot) {
  const Figure figure(body, plot.title);
  const auto to_px = [](const Xy& point) {
    return Xy{45 + 290 * point[0], 305 - 290 * std::max(point[1], 0.0F)};
  };
  for (const float tick : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    const auto [x, y] = to_px({tick, tick});
    AddPath(figure.svg, fmt::format("M{} 15v290M45 {}h290", x, y), "#ddd", 1);
    AddSvgText(figure.svg, fmt::format("translate({} 321)", x), fmt::to_string(100 * tick));
    AddSvgText(figure.svg, fmt::format("translate(30 {})", y + 4), fmt::to_string(100 * tick));
  }
  AddSvgText(figure.svg, "translate(190 341)", plot.x_label + ", %");
  AddSvgText(figure.svg, "translate(12 160) rotate(-90)", plot.y_label + ", %");
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    const char* const colour = kInks[1 + i % (kInks.size() - 1)];
    AddPath(figure.svg, Through(plot.curves[i].points, to_px), colour, 2);
    figure.AddLegend(colour, plot.curves[i].name);
  }
}

void AddPicture(pugi::xml_node body, const Picture& picture) {
  const Figure figure(body,
                      fmt::format("{}. {:.0f} m across, around x {:.1f} m, y {:.1f} m.", picture.caption,
                                  picture.side_m, picture.centre_m[0], picture.centre_m[1]));
  const auto to_px = [&](const Xy& place_m) {
    return Xy{kFigurePx * (0.5F - (place_m[1] - picture.centre_m[1]) / picture.side_m),
              kFigurePx * (0.5F - (place_m[0] - picture.centre_m[0]) / picture.side_m)};
  };
  AddPath(figure.svg, fmt::format("M0 0H{0}V{0}H0Z", kFigurePx), "#bbb", 2);
  for (const Picture::Layer& layer : picture.layers) {
    std::set<Xy> pixels;
    for (const Xy& dot_m : layer.dots_m) {
      const auto [x, y] = to_px(dot_m);
      if (std::min(x, y) >= 0 && std::max(x, y) <= kFigurePx) pixels.insert({std::round(x), std::round(y)});
    }
    std::string steps;
    for (const auto& [x, y] : pixels) steps += fmt::format("M{} {}h.1", x, y);
    for (const auto& corners_m : layer.outlines_m) steps += Through(corners_m, to_px) + 'Z';
    const char* const colour = kInks.at(static_cast<std::size_t>(layer.ink));
    AddPath(figure.svg, steps, colour, layer.ink == Picture::Ink::kContext ? 1.2F : 2);
    figure.AddLegend(colour, layer.legend);
  }
  if (!picture.command.empty()) AddElement(figure.legend.parent(), "code", {}, picture.command);
}

}  // namespace

std::string ReportHtml(const Report& report) {
  pugi::xml_document document;
  const pugi::xml_node html = AddElement(document, "html", {{"lang", "en"}});
  AddElement(AddElement(html, "head"), "title", {}, report.title);
  AddElement(html.first_child(), "style", {}, kStyle);
  const pugi::xml_node body = AddElement(html, "body");
  AddElement(body, "h1", {}, report.title);
  for (const ScoreTable& table : report.tables) AddTable(body, table);
  if (!report.plots.empty()) AddElement(body, "h2", {}, "Curves");
  for (const Plot& plot : report.plots) AddPlot(body, plot);
  if (!report.pictures.empty())
    AddElement(body, "h2", {}, report.pictures_title + ", from above, with x up the page");
  for (const Picture& picture : report.pictures) AddPicture(body, picture);

  std::ostringstream page;
  page << R"(<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">)";
  html.print(page, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  return page.str() + '\n';
}

}  // namespace lookout
