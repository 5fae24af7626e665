#include "lab/evaluation/evaluate_smoke.hpp"

#include <string>

#include "lab/evaluation/strip_map.hpp"

namespace lookout {
namespace {

enum class SmokeMethod : std::uint8_t { kPaper, kTiles, kLidar, kBoth, kBothWary };
constexpr std::array kSmokeMethodNames{"paper", "tiles", "lidar", "lidar_and_camera", "wary"};

struct ScanCounts {
  Tally alarms;
  double clear = 0;
  double vanished = 0;
  double vanished_warned = 0;
  double clear_warned = 0;

  void Add(const SmokeScan& scan, SmokeMethod method) {
    bool alarm = method == SmokeMethod::kPaper ? scan.paper_alarm : scan.tile_alarm;
    bool warning = alarm;
    if (method != SmokeMethod::kPaper && method != SmokeMethod::kTiles) {
      const std::size_t pipeline = method == SmokeMethod::kLidar ? kLidarAlone : kWithCamera;
      alarm = IsOverATenth((method == SmokeMethod::kBothWary ? 2 : 1) * scan.said_airborne[pipeline],
                           scan.returns);
      warning = alarm || scan.said_unknown[pipeline];
    }
    if (IsOverATenth(scan.airborne, scan.returns)) {
      ++(alarm ? alarms.right : alarms.missed);
    } else if (IsOverATenth(scan.vanished, scan.vanished + scan.returns)) {
      ++vanished;
      if (warning) ++vanished_warned;
    } else if (scan.returns > 0) {
      ++clear;
      if (alarm) ++alarms.wrong;
      if (warning) ++clear_warned;
    }
  }

  [[nodiscard]] ScoreTable::Row PapersRow(std::string key) const {
    const double smoky = alarms.right + alarms.missed;
    return {std::move(key),
            {smoky, clear, alarms.Recall(), Percent(alarms.wrong, clear), alarms.Precision(),
             Percent(alarms.right + clear - alarms.wrong, smoky + clear)}};
  }
};

ScoreTable ScanTable(std::string key, std::string title) {
  return {
      .key = std::move(key),
      .title = std::move(title),
      .columns =
          {{"smoke_scans", 0}, {"clear_scans", 0}, {"tpr", 2}, {"fpr", 2}, {"precision", 2}, {"accuracy", 2}},
      .charted = "tpr"};
}

ScoreTable::Row AirborneRow(std::string key, const AirborneCounts& counts) {
  const Tally& tally = counts.airborne;
  return {
      std::move(key),
      {tally.right + tally.missed, tally.Precision(), tally.Recall(), tally.F1(),
       Percent(tally.wrong, counts.solids), Percent(counts.road_user_points_lost, counts.road_user_points)}};
}

ScoreTable AirborneTable(std::vector<ScoreTable::Row> rows) {
  return {.key = "points",
          .title = "Airborne returns, in % of points",
          .columns = {{"airborne_points", 0},
                      {"precision", 2},
                      {"recall", 2},
                      {"f1", 2},
                      {"solids_lost", 3},
                      {"road_users_lost", 3}},
          .rows = std::move(rows),
          .charted = "f1"};
}

}  // namespace

Report SmokeReport(const std::map<std::uint64_t, SmokeRun>& runs_by_seed) {
  std::array<ScanCounts, kSmokeMethodNames.size()> by_method;
  std::array<ScanCounts, kSmokeMethodNames.size()> in_clear_air;
  std::array<AirborneCounts, 2> points;
  ScoreTable runs = ScanTable("runs", "Each seed, by lidar and camera, in % of scans");
  for (const auto& [seed, run] : runs_by_seed) {
    ScanCounts own;
    for (const SmokeScan& scan : run.scans) {
      own.Add(scan, SmokeMethod::kBoth);
      for (std::size_t i = 0; i < by_method.size(); ++i) {
        by_method[i].Add(scan, static_cast<SmokeMethod>(i));
        if (run.is_air_clear) in_clear_air[i].Add(scan, static_cast<SmokeMethod>(i));
      }
    }
    runs.rows.push_back(own.PapersRow("seed_" + std::to_string(seed)));
    for (std::size_t i = 0; i < points.size(); ++i) points[i] += run.points[i];
  }

  ScoreTable scans = ScanTable("scans", "Alarms, in % of scans");
  ScoreTable clear_air{.key = "clear_air",
                       .title = "Scenes with nothing in the air, in % of scans",
                       .columns = {{"scans", 0}, {"fpr", 2}}};
  ScoreTable vanished{.key = "vanished",
                      .title = "Scans whose returns merely vanish, in %",
                      .columns = {{"scans", 0}, {"warned", 2}, {"clear_warned", 2}},
                      .charted = "warned"};
  for (std::size_t i = 0; i < by_method.size(); ++i) {
    const ScanCounts& counts = by_method[i];
    scans.rows.push_back(counts.PapersRow(kSmokeMethodNames[i]));
    clear_air.rows.push_back(
        {kSmokeMethodNames[i],
         {in_clear_air[i].clear, Percent(in_clear_air[i].alarms.wrong, in_clear_air[i].clear)}});
    vanished.rows.push_back({kSmokeMethodNames[i],
                             {counts.vanished, Percent(counts.vanished_warned, counts.vanished),
                              Percent(counts.clear_warned, counts.clear)}});
  }
  return {.title = "Smoke",
          .tables = {scans, vanished, clear_air,
                     AirborneTable({AirborneRow("lidar", points[kLidarAlone]),
                                    AirborneRow("lidar_and_camera", points[kWithCamera])}),
                     runs}};
}

Report SmokeReport(const AirborneCounts& labelled_points) {
  return {.title = "Smoke", .tables = {AirborneTable({AirborneRow("lidar", labelled_points)})}};
}

}  // namespace lookout
