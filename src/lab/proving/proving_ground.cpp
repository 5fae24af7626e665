#include "lab/proving/proving_ground.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "lab/proving/course_run.hpp"

namespace lookout {
namespace {

constexpr double kHourS = 3600;

struct FinishedRun {
  std::uint32_t seed = 0;
  GuardMethod method = GuardMethod::kLookout;
  SiteKind site = SiteKind::kWarehouse;
  std::string sensor{};
  std::string description{};
  std::vector<std::string> stand_ins{};
  CourseResult result{};
};

std::vector<FinishedRun> RunAll(const ProvingTrial& trial, const Config& own,
                                const std::function<void(double)>& show_progress) {
  std::vector<FinishedRun> runs;
  for (const GuardMethod method : trial.methods) {
    for (const std::uint32_t seed : trial.seeds) runs.push_back({seed, method});
  }
  std::atomic<std::size_t> begun = 0;
  std::atomic<std::size_t> done = 0;
  const auto work = [&] {
    for (std::size_t i = begun++; i < runs.size(); i = begun++, ++done) {
      FinishedRun& run = runs[i];
      const Course course = DrawCourse(run.seed, trial.course, own);
      run.site = course.site;
      run.stand_ins = course.stand_ins;
      run.sensor = course.scene.sensor.model;
      run.description =
          fmt::format("{}, {} at {:.2f} m, {:.1f} m/s", kSiteNames[static_cast<std::size_t>(course.site)],
                      run.sensor, course.scene.sensor.mount.position_m.z(), course.vehicle.speed_mps);
      run.result = RunCourse(course, trial.course, run.method, i == 0 ? trial.recording : std::nullopt);
    }
  };
  std::vector<std::future<void>> workers(
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, runs.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
      show_progress(static_cast<double>(done) / static_cast<double>(runs.size()));
    worker.get();
  }
  return runs;
}

ScoreTable ZoneTable(std::string key, std::string title) {
  return {std::move(key),
          std::move(title),
          {{"encounters", 0},
           {"false_clears", 0},
           {"contacts", 0},
           {"hours", 2},
           {"false_stops", 0},
           {"forced_stops", 0},
           {"stuck", 0},
           {"stopped", 1},
           {"needlessly_stopped", 2},
           {"driven_km", 2}}};
}

ScoreTable::Row ZoneRow(std::string_view key, const ZoneTally& tally) {
  return {std::string(key),
          {1.0 * tally.encounters, 1.0 * tally.false_clears, 1.0 * tally.contacts, tally.seconds / kHourS,
           1.0 * tally.false_stops, 1.0 * tally.forced_stops, 1.0 * tally.stuck,
           Percent(tally.stopped_s, tally.seconds), Percent(tally.needlessly_stopped_s, tally.seconds),
           (tally.driven_m - tally.led_m) / 1000}};
}

// Sums over the runs of one method, by what `key_of` says of each.
std::map<std::string, CourseResult> Grouped(const std::vector<FinishedRun>& runs, GuardMethod method,
                                            const auto& key_of) {
  std::map<std::string, CourseResult> groups;
  for (const FinishedRun& run : runs) {
    if (run.method != method) continue;
    CourseResult& group = groups[std::string(key_of(run))];
    group.zones += run.result.zones;
    group.pose += run.result.pose;
    for (const auto& [hazard, tally] : run.result.by_hazard) group.by_hazard[hazard] += tally;
  }
  return groups;
}

std::string_view SiteOf(const FinishedRun& run) { return kSiteNames[static_cast<std::size_t>(run.site)]; }

CourseResult Total(const std::vector<FinishedRun>& runs, GuardMethod method) {
  return Grouped(runs, method, [](const FinishedRun& /*run*/) { return ""; })[""];
}

ScoreTable PoseTable(const std::vector<FinishedRun>& runs) {
  ScoreTable table{"pose",
                   "Lookout's pose",
                   {{"resets", 0},
                    {"unflagged", 0},
                    {"uncertain", 1},
                    {"within_bound", 1},
                    {"drift", 3},
                    {"worst_error_m", 2}}};
  const auto add = [&](const std::string& key, const CourseResult& group) {
    const PoseTally& pose = group.pose;
    table.rows.push_back({key,
                          {1.0 * pose.resets, 1.0 * pose.unflagged, Percent(pose.uncertain, pose.snapshots),
                           Percent(pose.within_bound, pose.snapshots), Percent(pose.end_error_m, pose.path_m),
                           pose.worst_error_m}});
  };
  add("all", Total(runs, GuardMethod::kLookout));
  for (const auto& [site, group] : Grouped(runs, GuardMethod::kLookout, SiteOf)) add(site, group);
  for (const auto& [sensor, group] : Grouped(runs, GuardMethod::kLookout, std::mem_fn(&FinishedRun::sensor)))
    add(sensor, group);
  return table;
}

void AddPictures(const std::vector<FinishedRun>& runs, const ProvingTrial& trial, Report& report) {
  constexpr std::size_t kMostPictures = 200;
  constexpr std::array kWords{"False clear", "Contact",    "Stuck for good, which ended the run",
                              "Stuck",       "False stop", "Forced stop"};
  const GuardMethod method = trial.methods.front();
  std::multimap<Failure::Kind, Picture> pictures;
  for (const FinishedRun& run : runs) {
    for (const Failure& failure : run.result.failures) {
      if (run.method != method || failure.picture.layers.empty()) continue;
      Picture& picture = pictures.emplace(failure.kind, failure.picture)->second;
      picture.caption =
          fmt::format("{}{}{} at {:.1f} s ({}){}{}", kWords[static_cast<std::size_t>(failure.kind)],
                      failure.hazard.empty() ? "" : ": ", failure.hazard, failure.time_s, run.description,
                      failure.said.empty() ? "" : ". ", failure.said);
      picture.command = fmt::format("{} --seeds {} --methods {} --record run.mcap && lookout view run.mcap",
                                    trial.command, run.seed, kGuardNames[static_cast<std::size_t>(method)]);
    }
  }
  report.pictures_title = "Failures, the gravest first";
  for (auto& [kind, picture] : pictures) {
    if (report.pictures.size() < kMostPictures) report.pictures.push_back(std::move(picture));
  }
}

}  // namespace

Report EvaluateZones(const ProvingTrial& trial, const Config& own,
                     const std::function<void(double)>& show_progress) {
  const std::vector<FinishedRun> runs = RunAll(trial, own, show_progress);
  const GuardMethod first = trial.methods.front();
  const std::string_view name = kGuardNames[static_cast<std::size_t>(first)];

  ScoreTable methods = ZoneTable("methods", "By method");
  for (const GuardMethod method : trial.methods)
    methods.rows.push_back(ZoneRow(kGuardNames[static_cast<std::size_t>(method)], Total(runs, method).zones));
  ScoreTable sites = ZoneTable("sites", fmt::format("By site ({})", name));
  for (const auto& [site, group] : Grouped(runs, first, SiteOf))
    sites.rows.push_back(ZoneRow(site, group.zones));
  ScoreTable sensors = ZoneTable("sensors", fmt::format("By sensor ({})", name));
  for (const auto& [sensor, group] : Grouped(runs, first, std::mem_fn(&FinishedRun::sensor)))
    sensors.rows.push_back(ZoneRow(sensor, group.zones));
  ScoreTable hazards{"hazards",
                     fmt::format("By hazard ({})", name),
                     {{"encounters", 0}, {"false_clears", 0}, {"contacts", 0}}};
  for (const auto& [hazard, tally] : Total(runs, first).by_hazard)
    hazards.rows.push_back(
        {std::string(hazard), {1.0 * tally.encounters, 1.0 * tally.false_clears, 1.0 * tally.contacts}});

  Report report{.title = "Zones on the proving ground (simulated)",
                .tables = {methods, sites, sensors, hazards}};
  for (const std::string& stand_in : runs.front().stand_ins) report.title += "; " + stand_in;
  if (std::ranges::count(trial.methods, GuardMethod::kLookout) > 0) report.tables.push_back(PoseTable(runs));
  for (std::size_t i = 0; i < methods.columns.size(); ++i)
    report.headlines.emplace_back(methods.columns[i].key, methods.rows.front().values[i]);
  AddPictures(runs, trial, report);
  return report;
}

}  // namespace lookout
