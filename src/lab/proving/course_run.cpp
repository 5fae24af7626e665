#include "lab/proving/course_run.hpp"

#include <algorithm>
#include <cmath>

#include "lab/evaluation/simulation_recorder.hpp"

namespace lookout {
namespace {

constexpr std::uint64_t kLossStream = std::uint64_t{1} << 55;

// Steers by the true pose: the test is of the zone, not of a route follower.
class RouteFollower {
 public:
  explicit RouteFollower(const Course& course) : course_(course), along_m_(course.start_m) {}

  Twist Steer(const EgoState& ego, bool may_go) {
    constexpr double kFastestTurnRadps = 0.8;
    constexpr double kLookAheadM = 0.6;
    const Route& route = course_.route;
    along_m_ += (route.At(along_m_).Inverse() * ego.pose).position_m.x();
    const bool nears_bend = route.IntoLane(along_m_) > route.lane_m - course_.vehicle.reach_m;
    const double speed_mps =
        std::min(course_.vehicle.speed_mps, nears_bend ? kFastestTurnRadps * route.radius_m : INFINITY);
    const Eigen::Vector2d aim_m = (ego.pose.Inverse() * route.At(along_m_ + kLookAheadM)).position_m;
    return {may_go ? speed_mps : 0, 0, ego.velocity_mps.x() * 2 * aim_m.y() / aim_m.squaredNorm()};
  }

  [[nodiscard]] double along_m() const { return along_m_; }

 private:
  const Course& course_;
  double along_m_;
};

class ClosedLoop {
 public:
  ClosedLoop(const Course& course, GuardMethod method, SimulationRecorder* recorder)
      : recorder_(recorder),
        simulation_(course.scene),
        live_(simulation_.live()),
        director_(course, live_.world),
        referee_(course, live_, director_),
        pose_judge_(live_.vehicle),
        guard_(MakeGuard(method, course, live_.vehicle)),
        follower_(course),
        wheels_(course.vehicle.limits),
        dice_(course.seed, kLossStream) {}

  CourseResult Run(const CourseOptions& options) {
    while (simulation_.now() < Instant(FromSeconds(options.seconds)) && !is_over_) {
      const Simulation::Reading reading = simulation_.Next();
      const Instant now = simulation_.now();
      const auto* const packet = std::get_if<const SimulatedPacket*>(&reading);
      if (packet != nullptr) referee_.Add(**packet);
      if (packet == nullptr || dice_.Uniform() >= options.packet_loss) {
        if (recorder_ != nullptr) recorder_->Write(reading, now);
        if (const auto verdict = guard_->Add(reading, now)) Act(*verdict, now);
      }
      wheels_.Turn(now, live_.vehicle);
    }
    return {referee_.tally(), referee_.by_hazard(), referee_.failures(), pose_judge_.tally()};
  }

 private:
  void Act(const Verdict& verdict, Instant now) {
    constexpr Duration kCommandLife = std::chrono::milliseconds(250);
    constexpr double kConfirmedAfterS = 3;
    constexpr double kLedPastM = 3;
    constexpr double kStandsAtEndS = 3;
    const double time_s = Seconds(now.time_since_epoch());
    referee_.Judge(verdict);
    if (verdict.snapshot != nullptr) pose_judge_.Judge(*verdict.snapshot, referee_.tally().driven_m);

    // So that one endless stop does not hide the rest of the run, somebody then comes and leads the vehicle
    // on.
    const bool may_vouch = !director_.is_hazard_met();
    const bool is_led = may_vouch && follower_.along_m() < led_until_m_ && !verdict.is_clear;
    if (referee_.needless_stop_s() > kStuckAfterS + 1) led_until_m_ = follower_.along_m() + kLedPastM;
    if (is_led || (may_vouch && referee_.forced_stop_s() > kConfirmedAfterS)) {
      referee_.Vouch(time_s, is_led);
      guard_->Confirm(now);
      if (recorder_ != nullptr) recorder_->WriteConfirmation(now);
    }
    if (verdict.is_clear || referee_.is_anything_near()) led_until_m_ = -INFINITY;

    const EgoState ego = live_.vehicle.StateAt(time_s);
    wheels_.Command(follower_.Steer(ego, verdict.is_clear || is_led), now + kCommandLife);
    director_.Update(time_s, follower_.along_m(), ego.velocity_mps.norm());
    if (!referee_.is_at_dead_end()) before_end_s_ = time_s;
    is_over_ = time_s - before_end_s_ > kStandsAtEndS || referee_.is_deadlocked();
  }

  SimulationRecorder* recorder_;
  Simulation simulation_;
  LiveScene& live_;
  Director director_;
  Referee referee_;
  PoseJudge pose_judge_;
  std::unique_ptr<ZoneGuard> guard_;
  RouteFollower follower_;
  Wheels wheels_;
  Dice dice_;
  double led_until_m_ = -INFINITY;
  double before_end_s_ = 0;
  bool is_over_ = false;
};

}  // namespace

CourseResult RunCourse(const Course& course, const CourseOptions& options, GuardMethod method,
                       const std::optional<std::filesystem::path>& recording) {
  std::optional<SimulationRecorder> recorder;
  if (recording) recorder.emplace(*recording, course.config);
  CourseResult result = ClosedLoop(course, method, recorder ? &*recorder : nullptr).Run(options);
  if (recorder) recorder->Close();
  return result;
}

}  // namespace lookout
