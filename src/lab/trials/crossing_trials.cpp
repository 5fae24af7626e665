#include <fmt/format.h>

#include <chrono>

#include "core/base/time.hpp"
#include "lab/trials/navigation_trials.hpp"
#include "lab/trials/trail_picture.hpp"
#include "pilot/navigation/orca.hpp"
#include "pilot/navigation/sarl.hpp"

namespace lookout {
namespace {

constexpr float kHazardWithinM = 1;
constexpr float kSocialWithinM = 1.5F;
constexpr int kPicturesOfEach = 3;

struct Mean {
  void Add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return Ratio(sum, count); }

  double sum = 0;
  double count = 0;
};

struct Measures {
  Mean success, collision, time_s, extra_time, extra_distance, hazard, deceleration, peoples_extra_time,
      decision_ms;
};

// Steers, and learns from one case to the next.
class Helm {
 public:
  Helm(Steering method, const Policy& policy)
      : method_(method), sarl_(policy.value), social_(policy.social) {}

  void BeginCase() { social_.StartAnew(); }

  Eigen::Vector2f Steer(const Situation& now) {
    if (method_ == Steering::kOrca) return OrcaVelocity(now.robot, now.goal_m, now.people);
    if (method_ == Steering::kSarl) return sarl_.Decide(now).velocity_mps;
    social_.Watch(now);
    return sarl_.Decide(now, &social_).velocity_mps;
  }

  void Learn() { social_.Learn(); }

 private:
  Steering method_;
  Sarl sarl_;
  SocialModule social_;
};

// Returns each situation on the way.
std::vector<Situation> Cross(Crossing& crossing, Helm& helm, Mean& decision_ms) {
  helm.BeginCase();
  std::vector way{crossing.situation()};
  while (crossing.outcome() == Outcome::kUnderWay) {
    const auto start = std::chrono::steady_clock::now();
    const Eigen::Vector2f velocity_mps = helm.Steer(way.back());
    decision_ms.Add(1000 * Seconds(std::chrono::steady_clock::now() - start));
    helm.Learn();
    crossing.Step(velocity_mps);
    way.push_back(crossing.situation());
  }
  return way;
}

void MeasureNearness(std::span<const Situation> way, Measures& measures) {
  std::vector<Mean> hazards(way.front().people.size());
  for (const Situation& now : way.subspan(1)) {
    bool is_anybody_near = false;
    for (std::size_t i = 0; i < hazards.size(); ++i) {
      const float distance_m = (now.people[i].place_m - now.robot.place_m).norm();
      if (distance_m >= kSocialWithinM) continue;
      is_anybody_near = true;
      hazards[i].Add(distance_m < kHazardWithinM ? 1 : 0);
    }
    if (is_anybody_near) measures.deceleration.Add(now.robot.velocity_mps.norm());
  }
  for (const Mean& hazard : hazards) {
    if (hazard.count > 0) measures.hazard.Add(hazard.value());
  }
}

Picture PictureOf(std::span<const Situation> way, std::string caption) {
  Trails trails;
  for (const Situation& now : way) {
    trails.robot_m.push_back(now.robot.place_m);
    for (const Disc& person : now.people) trails.people_m.push_back(person.place_m);
  }
  for (const Disc& person : way.back().people)
    trails.outlines.push_back({person.place_m, 2 * person.radius_m, 2 * person.radius_m});
  return TrailPicture(trails, std::move(caption), Eigen::Vector2f::Zero(), 11);
}

const char* NameOf(Steering method) {
  return method == Steering::kOrca ? "orca" : method == Steering::kSarl ? "sarl" : "social";
}

Measures Measure(const NavigationTrial& trial, Steering method, const Policy& policy,
                 const Progress& on_progress, std::vector<Picture>& pictures) {
  Measures measures;
  Helm helm(method, policy);
  Mean untimed;
  Crossing alone({.people = 0}, 0);
  const float alone_m = Cross(alone, helm, untimed).back().driven_m;
  int failures = 0;
  for (int number = 0; number < trial.cases; ++number) {
    on_progress(static_cast<double>(number) / trial.cases);
    Crossing crossing(trial.crossing, std::uint64_t{trial.seed} + number);
    const std::vector<float> undisturbed_s = crossing.PeoplesTimes();
    const std::vector<Situation> way = Cross(crossing, helm, measures.decision_ms);
    const bool has_arrived = crossing.outcome() == Outcome::kArrived;
    measures.success.Add(has_arrived ? 1 : 0);
    measures.collision.Add(crossing.outcome() == Outcome::kCollided ? 1 : 0);
    MeasureNearness(way, measures);
    if (number < kPicturesOfEach || (!has_arrived && failures++ < kPicturesOfEach))
      pictures.push_back(PictureOf(way, fmt::format("{}, case {}: {} at {:.2f} s", NameOf(method), number,
                                                    has_arrived ? "arrived" : "failed", crossing.time_s())));
    if (!has_arrived) continue;
    measures.time_s.Add(crossing.time_s());
    measures.extra_time.Add(alone.time_s() / crossing.time_s());
    measures.extra_distance.Add(alone_m / way.back().driven_m);
    const std::vector<float> times_s = crossing.PeoplesTimes();
    for (std::size_t i = 0; i < times_s.size(); ++i)
      measures.peoples_extra_time.Add(undisturbed_s[i] / times_s[i]);
  }
  return measures;
}

}  // namespace

Report EvaluateCrossings(const NavigationTrial& trial, const Policy& policy, const Progress& on_progress) {
  const CrossingOptions& crossing = trial.crossing;
  Report report{.title = "Navigation, simulated", .pictures_title = "Trajectories"};
  ScoreTable table{
      .key = "crossing",
      .title = fmt::format(
          "{} cases of {} crossing with {} people, who {} the robot. The extra ratios are best at 1",
          trial.cases, crossing.shape == CrossingShape::kCircle ? "circle" : "square", crossing.people,
          crossing.is_robot_visible ? "see" : "ignore"),
      .columns = {{"success", 3},
                  {"collision", 3},
                  {"time_s", 2},
                  {"extra_time", 3},
                  {"extra_distance", 3},
                  {"hazard", 3},
                  {"deceleration", 3},
                  {"people_extra_time", 3},
                  {"decision_ms", 2}}};
  for (const Steering method : trial.methods) {
    const auto on_part = [&](double done) {
      on_progress((static_cast<double>(table.rows.size()) + done) /
                  static_cast<double>(trial.methods.size()));
    };
    const Measures all = Measure(trial, method, policy, on_part, report.pictures);
    ScoreTable::Row& row = table.rows.emplace_back(ScoreTable::Row{NameOf(method), {}});
    for (const Mean& mean : {all.success, all.collision, all.time_s, all.extra_time, all.extra_distance,
                             all.hazard, all.deceleration, all.peoples_extra_time, all.decision_ms})
      row.values.push_back(mean.value());
  }
  const std::vector<double>& first = table.rows.front().values;
  report.headlines = {{"success_rate", first[0]}, {"collision_rate", first[1]}, {"mean_time_s", first[2]}};
  report.tables.push_back(table);
  constexpr int kAdaptationMinutes = 10;
  if (std::ranges::count(trial.methods, Steering::kSocial) > 0)
    report.tables.push_back(EvaluateAdaptation(policy, trial.seed, kAdaptationMinutes));
  return report;
}

}  // namespace lookout
