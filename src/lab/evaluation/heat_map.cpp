#include "lab/evaluation/heat_map.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

constexpr Duration kHeatSamplePeriod = std::chrono::milliseconds(250);
constexpr int kHeatReachCells = 50;
constexpr std::size_t kMostHeatCells = 20'000'000;

// A place that was hardly seen is not drawn hot for one passer-by.
constexpr double kLeastSeenS = 5;

constexpr float kLeastDoubtedProbability = 0.25F;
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
  // A new recording numbers its tracks anew.
  if (snapshot.sequence <= std::exchange(last_sequence_, snapshot.sequence)) doubts_.clear();
  if (last_ && snapshot.time >= *last_ && snapshot.time < *last_ + kHeatSamplePeriod) return;
  const Duration gap = snapshot.time - std::exchange(last_, snapshot.time).value_or(snapshot.time);
  if (gap <= Duration() || snapshot.health.status == Status::kBlind) return;
  const double seconds = Seconds(std::min(gap, 2 * kHeatSamplePeriod));
  const int hour =
      fmt::localtime(std::chrono::floor<std::chrono::seconds>(snapshot.time.time_since_epoch()).count())
          .tm_hour;
  AddSight(snapshot, hour, seconds, AddPeople(snapshot, hour, seconds));
  hours_[hour].seen_s += seconds;
  if (runs_.size() * kRunCells > kMostHeatCells)
    throw InputError(
        fmt::format("the map has over {} cells and hours; make one of fewer recordings", kMostHeatCells));
}

std::vector<HeatMap::Cell> HeatMap::AddPeople(const Snapshot& snapshot, int hour, double seconds) {
  const Eigen::Isometry2d into_world = snapshot.ego.pose.Transform();
  std::map<std::uint64_t, Doubt> before = std::exchange(doubts_, {});
  std::vector<Cell> taken;
  for (const TrackReport& track : snapshot.tracks) {
    doubts_.insert(before.extract(track.id));
    const bool is_pedestrian = track.kind == Kind::kPedestrian;
    const bool is_doubted =
        track.kind == Kind::kUnknown &&
        track.kind_probabilities[static_cast<std::size_t>(Kind::kPedestrian)] >= kLeastDoubtedProbability;
    if (!is_pedestrian && !is_doubted) continue;
    if (track.box.centre_m.norm() > kHeatReachCells * kCellM || track.unseen > kHeatSamplePeriod) continue;

    const auto [x, y] = HeatCellOf(into_world * track.box.centre_m.cast<double>());
    const Cell own = taken.emplace_back(Cell{hour, x, y});
    const auto count = [&](const Cell& cell, double person_s) {
      TallyOf(cell).person_s += person_s;
      hours_[cell[0]].person_s += person_s;
    };
    Doubt& doubt = doubts_[track.id];
    doubt.has_walked |= is_pedestrian && track.moving;
    if (is_pedestrian) {
      count(own, seconds);
    } else {
      doubt.held_back_s[own] += seconds;
    }
    if (!doubt.has_walked) continue;
    for (const auto& [cell, person_s] : std::exchange(doubt.held_back_s, {})) count(cell, person_s);
  }
  std::ranges::sort(taken);
  taken.erase(std::ranges::unique(taken).begin(), taken.end());
  return taken;
}

void HeatMap::AddSight(const Snapshot& snapshot, int hour, double seconds, const std::vector<Cell>& taken) {
  constexpr float kReachM = kHeatReachCells * kCellM;
  const Eigen::Isometry2d into_vehicle = snapshot.ego.pose.Transform().inverse();
  const auto is_in_sight = [&](int x, int y) {
    const Eigen::Vector2f place_m = (into_vehicle * Eigen::Vector2d(MiddleM(x), MiddleM(y))).cast<float>();
    const float range_m = place_m.norm();
    if (range_m >= kReachM) return false;
    const std::size_t direction = DirectionOf(std::atan2(place_m.y(), place_m.x()));
    // The free range ends at a crate, over which people are seen.
    return range_m <
           std::max(snapshot.free_range_m[direction], snapshot.health.visibility[direction].range_m);
  };
  const CellIndex own = HeatCellOf(snapshot.ego.pose.position_m);
  for (int x = own[0] - kHeatReachCells; x <= own[0] + kHeatReachCells; ++x) {
    for (int y = own[1] - kHeatReachCells; y <= own[1] + kHeatReachCells; ++y) {
      if (is_in_sight(x, y)) TallyOf({hour, x, y}).seen_s += seconds;
    }
  }
  for (const Cell& cell : taken) {
    if (!is_in_sight(cell[1], cell[2])) TallyOf(cell).seen_s += seconds;
  }
}

HeatMap::Tally& HeatMap::TallyOf(const Cell& cell) {
  const int place_in_run = cell[2] & (kRunCells - 1);
  const Cell start{cell[0], cell[1], cell[2] - place_in_run};
  if (std::exchange(last_run_start_, start) != start || last_run_ == nullptr) last_run_ = &runs_[start];
  return (*last_run_)[place_in_run];
}

void HeatMap::ForEachSeenCell(const std::function<void(const Cell&, const Tally&)>& visit) const {
  for (const auto& [start, run] : runs_) {
    for (int i = 0; i < kRunCells; ++i) {
      if (run[i].seen_s > 0) visit({start[0], start[1], start[2] + i}, run[i]);
    }
  }
}

std::string HeatMap::Csv() const {
  std::string text = "hour,x_m,y_m,person_s,seen_s\n";
  ForEachSeenCell([&](const Cell& cell, const Tally& tally) {
    text += fmt::format("{},{},{},{:.2f},{:.2f}\n", cell[0], MiddleM(cell[1]), MiddleM(cell[2]),
                        tally.person_s, tally.seen_s);
  });
  return text;
}

std::string HeatMap::Svg(std::optional<int> hour) const {
  if (hour && hours_.at(*hour).seen_s == 0)
    throw InputError(fmt::format("nothing was recorded in hour {} of local time", *hour));
  std::map<CellIndex, Tally> sums;
  Eigen::AlignedBox2i bounds(Eigen::Vector2i::Zero());
  ForEachSeenCell([&](const Cell& cell, const Tally& tally) {
    if (cell[0] != hour.value_or(cell[0])) return;
    Tally& sum = sums[{cell[1], cell[2]}];
    sum.person_s += tally.person_s;
    sum.seen_s += tally.seen_s;
    bounds.extend(Eigen::Vector2i(cell[1], cell[2]));
  });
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
  // Most cells are empty, and those of a column share one rectangle.
  for (auto at = sums.begin(); at != sums.end();) {
    const auto& [cell, tally] = *at++;
    int end_y = cell[1] + 1;
    for (; tally.person_s == 0 && at != sums.end() && at->second.person_s == 0 &&
           at->first == CellIndex{cell[0], end_y};
         ++at)
      ++end_y;
    body += SvgRect(x_px(cell[0]), y_px(end_y), cell_px, cell_px * (end_y - cell[1]),
                    tally.person_s > 0 ? HeatColour(share_of(tally) / hottest) : "#e3e6ea");
  }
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
