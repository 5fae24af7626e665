#include "evaluation/heat_map.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/input_error.hpp"

namespace lookout {
namespace {

constexpr Duration kHeatSamplePeriod = std::chrono::milliseconds(250);
constexpr int kHeatReachCells = 50;
constexpr std::size_t kMostHeatCells = 5'000'000;

// A place that was hardly seen is not drawn hot for one passer-by.
constexpr double kLeastSeenS = 5;

constexpr double kMapPx = 800;
constexpr double kMarginPx = 40;

using CellIndex = std::array<int, 2>;

CellIndex HeatCellOf(const Eigen::Vector2d& place_m) {
  return {static_cast<int>(std::floor(place_m.x() / HeatMap::kCellM)),
          static_cast<int>(std::floor(place_m.y() / HeatMap::kCellM))};
}

double MiddleM(int index) { return (index + 0.5) * HeatMap::kCellM; }

// From pale yellow to dark red.
std::string HeatColour(double share) {
  const double root = std::sqrt(std::clamp(share, 0.0, 1.0));
  return fmt::format("hsl({:.0f},90%,{:.0f}%)", 52 * (1 - root), 78 - 44 * root);
}

std::string SvgRect(double x, double y, double width, double height, std::string_view fill) {
  return fmt::format("<rect x=\"{:.2f}\" y=\"{:.2f}\" width=\"{:.2f}\" height=\"{:.2f}\" fill=\"{}\"/>\n", x,
                     y, width, height, fill);
}

std::string SvgText(double x, double y, std::string_view text) {
  return fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\">{}</text>\n", x, y, text);
}

}  // namespace

void HeatMap::Add(const Snapshot& snapshot) {
  if (last_ && snapshot.time >= *last_ && snapshot.time < *last_ + kHeatSamplePeriod) return;
  const Duration gap = snapshot.time - std::exchange(last_, snapshot.time).value_or(snapshot.time);
  if (gap <= Duration() || snapshot.health.status == Status::kBlind) return;
  const double seconds = Seconds(std::min(gap, 2 * kHeatSamplePeriod));
  const int hour =
      fmt::localtime(std::chrono::floor<std::chrono::seconds>(snapshot.time.time_since_epoch()).count())
          .tm_hour;
  const auto tally_of = [&](const CellIndex& cell) -> Tally& { return cells_[{hour, cell[0], cell[1]}]; };
  const Eigen::Isometry2d into_world = snapshot.ego.pose.Transform();

  std::set<CellIndex> taken;
  for (const TrackReport& track : snapshot.tracks) {
    if (track.box.centre_m.norm() > kHeatReachCells * kCellM || track.unseen > kHeatSamplePeriod) continue;
    const CellIndex cell = HeatCellOf(into_world * track.box.centre_m.cast<double>());
    if (track.kind != Kind::kPedestrian) continue;
    tally_of(cell).person_s += seconds;
    hours_[hour].person_s += seconds;
    if (taken.insert(cell).second) tally_of(cell).seen_s += seconds;
  }
  hours_[hour].seen_s += seconds;

  const Eigen::Isometry2d into_vehicle = into_world.inverse();
  const CellIndex own = HeatCellOf(snapshot.ego.pose.position_m);
  for (int x = own[0] - kHeatReachCells; x <= own[0] + kHeatReachCells; ++x) {
    for (int y = own[1] - kHeatReachCells; y <= own[1] + kHeatReachCells; ++y) {
      const Eigen::Vector2f place_m = (into_vehicle * Eigen::Vector2d(MiddleM(x), MiddleM(y))).cast<float>();
      const std::size_t direction = DirectionOf(std::atan2(place_m.y(), place_m.x()));
      // The free range ends at a crate, over which people are seen.
      const float sight_m =
          std::max(snapshot.free_range_m[direction], snapshot.health.visibility[direction].range_m);
      if (place_m.norm() < std::min<double>(sight_m, kHeatReachCells * kCellM) && !taken.contains({x, y}))
        tally_of({x, y}).seen_s += seconds;
    }
  }
  if (cells_.size() > kMostHeatCells)
    throw InputError(
        fmt::format("the map has over {} cells and hours; make one of fewer recordings", kMostHeatCells));
}

std::string HeatMap::Csv() const {
  std::string text = "hour,x_m,y_m,person_s,seen_s\n";
  for (const auto& [key, tally] : cells_)
    text += fmt::format("{},{},{},{:.2f},{:.2f}\n", key[0], MiddleM(key[1]), MiddleM(key[2]), tally.person_s,
                        tally.seen_s);
  return text;
}

std::string HeatMap::Svg(std::optional<int> hour) const {
  if (hour && hours_.at(*hour).seen_s == 0)
    throw InputError(fmt::format("nothing was recorded in hour {} of local time", *hour));
  std::map<CellIndex, Tally> sums;
  Eigen::AlignedBox2i bounds(Eigen::Vector2i::Zero());
  for (const auto& [key, tally] : cells_) {
    if (key[0] != hour.value_or(key[0])) continue;
    sums[{key[1], key[2]}].person_s += tally.person_s;
    sums[{key[1], key[2]}].seen_s += tally.seen_s;
    bounds.extend(Eigen::Vector2i(key[1], key[2]));
  }
  const auto share_of = [](const Tally& tally) {
    return tally.person_s / std::max(tally.seen_s, kLeastSeenS);
  };
  std::vector<double> shares;
  for (const auto& [cell, tally] : sums) {
    if (tally.person_s > 0) shares.push_back(share_of(tally));
  }
  // Somebody who stands all day would leave every path pale.
  std::ranges::sort(shares);
  const double hottest = shares.empty() ? 1 : shares[shares.size() * 95 / 100];

  const double cell_px = kMapPx / (bounds.sizes().maxCoeff() + 1);
  const auto x_px = [&](double x) { return kMarginPx + cell_px * (x - bounds.min().x()); };
  const auto y_px = [&](double y) { return 2 * kMarginPx + cell_px * (bounds.max().y() + 1 - y); };
  std::string body = SvgText(kMarginPx, 26,
                             hour ? fmt::format("Where pedestrians are from {}:00 to {}:00", *hour, *hour + 1)
                                  : "Where pedestrians are");
  body += SvgText(kMarginPx, 48,
                  fmt::format("{:.0f} m across, with x to the right. The blue dot is the start; grey is seen "
                              "and empty; white was never seen.",
                              kMapPx / cell_px * kCellM));
  body += SvgText(
      kMarginPx, 68,
      fmt::format("In the darkest cells somebody is there {:.1f} % of the time or more.", 100 * hottest));
  for (const auto& [cell, tally] : sums)
    body += SvgRect(x_px(cell[0]), y_px(cell[1] + 1), cell_px, cell_px,
                    tally.person_s > 0 ? HeatColour(share_of(tally) / hottest) : "#e3e6ea");
  body += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\" fill=\"#0072b2\"/>\n", x_px(0), y_px(0));

  constexpr double kBarsPx = 100;
  const double base_px = y_px(bounds.min().y()) + 2 * kMarginPx + kBarsPx;
  const double most = std::max(share_of(std::ranges::max(hours_, {}, share_of)), 1e-3);
  const double bar_px = kMapPx / static_cast<double>(hours_.size());
  body += SvgText(kMarginPx, base_px - kBarsPx - 30, "People in sight on average, by hour of local time");
  for (std::size_t i = 0; i < hours_.size(); ++i) {
    const double left_px = kMarginPx + bar_px * static_cast<double>(i);
    const double height_px = kBarsPx * share_of(hours_[i]) / most;
    body += SvgRect(left_px, base_px - height_px, bar_px - 3, height_px + 1, "#d55e00") +
            SvgText(left_px + 6, base_px + 18, fmt::to_string(i));
    if (hours_[i].seen_s > 0)
      body += SvgText(left_px + 4, base_px - height_px - 5, fmt::format("{:.1f}", share_of(hours_[i])));
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1:.0f}\" font-family=\"sans-serif\" "
      "font-size=\"14\" shape-rendering=\"crispEdges\">\n{2}{3}</svg>\n",
      kMapPx + 2 * kMarginPx, base_px + kMarginPx,
      SvgRect(0, 0, kMapPx + 2 * kMarginPx, base_px + kMarginPx, "white"), body);
}

}  // namespace lookout
