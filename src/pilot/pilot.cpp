#include "pilot/pilot.hpp"

#include <algorithm>

namespace lookout {
namespace {

using Command = v1::VelocityCommand;

constexpr std::uint32_t kCommandValidMs = 200;

// A lidar has nothing newer sooner.
constexpr Duration kDecisionPeriod = std::chrono::milliseconds(100);

// There may always seem to be a way just beyond the map.
constexpr Duration kLongestStall = std::chrono::seconds(60);

// The policy was trained on goals no farther than the second. A bend in the route must not pass for the goal.
constexpr float kNearestBendM = 2;
constexpr float kFarthestGoalM = 8;

}  // namespace

Pilot::Pilot(const PilotOptions& options, const Policy& policy)
    : options_(options), sarl_(policy.value), social_(policy.social), route_finder_(options.radius_m) {}

Command Pilot::Steer(const v1::Snapshot* snapshot) {
  Command command;
  command.set_valid_for_ms(kCommandValidMs);
  command.set_state(snapshot != nullptr ? Drive(*snapshot) : Command::STATE_SILENCE);
  if (snapshot == nullptr || command.state() != Command::STATE_DRIVING) {
    velocity_mps_.setZero();
    return command;
  }
  const Eigen::Vector2f own_mps =
      Eigen::Rotation2Df(static_cast<float>(-snapshot->ego().heading())) * velocity_mps_;
  command.set_x(own_mps.x());
  command.set_y(own_mps.y());
  return command;
}

// To the policy, a slower vehicle is one of 1 m/s in a world that runs faster.
Situation Pilot::SituationIn(const Outlook& outlook, const Eigen::Vector2f& way_m) const {
  const Eigen::Vector2f place_m = (outlook.position_m - mission_->start_m).cast<float>();
  Situation situation{.robot = {place_m, velocity_mps_ / options_.top_speed_mps, options_.radius_m},
                      .goal_m = place_m + way_m,
                      .people = outlook.people,
                      .straight_m = way_m.norm()};
  for (Disc& person : situation.people) {
    person.place_m += place_m;
    person.velocity_mps /= options_.top_speed_mps;
  }
  return situation;
}

void Pilot::WatchPeople(const Situation& situation, Instant now) {
  const Duration step = FromSeconds(kStepS / options_.top_speed_mps);
  if (now < step_due_) return;
  if (now >= step_due_ + step) {
    social_.StartAnew();
    step_due_ = now;
  }
  step_due_ += step;
  social_.Watch(situation);
}

Command::State Pilot::Drive(const v1::Snapshot& snapshot) {
  const std::optional<Outlook> outlook = Outlook::Of(snapshot);
  if (!outlook) return Command::STATE_UNSAFE;
  if (!mission_) {
    mission_ = {snapshot.run_id(), snapshot.ego().reset_count(), outlook->position_m,
                outlook->position_m + Eigen::Rotation2Dd(outlook->heading_rad) * options_.goal_m,
                static_cast<float>(options_.goal_m.norm())};
  }
  if (snapshot.run_id() != mission_->run_id || snapshot.ego().reset_count() != mission_->reset_count)
    return Command::STATE_GOAL_LOST;
  const auto distance_m = static_cast<float>((mission_->goal_m - outlook->position_m).norm());
  if (distance_m < kArrivedWithinM) return Command::STATE_ARRIVED;

  const Instant now{Duration(snapshot.monotonic_ns())};
  mission_->stalled += std::min(now - std::exchange(driven_, now), 2 * kDecisionPeriod);
  if (distance_m < mission_->least_distance_m - kArrivedWithinM) {
    mission_->least_distance_m = distance_m;
    mission_->stalled = {};
  }
  if (mission_->stalled > kLongestStall) return Command::STATE_NO_ROUTE;

  WatchPeople(SituationIn(*outlook, Eigen::Vector2f::UnitX()), now);
  // Between decisions, each snapshot can still stop it.
  if (now < decision_due_ && !velocity_mps_.isZero() && outlook->Allows(velocity_mps_, options_.radius_m))
    return Command::STATE_DRIVING;
  decision_due_ = now + kDecisionPeriod;

  route_finder_.Add(*outlook);
  const std::optional<Eigen::Vector2f> way_m = route_finder_.NextPlace(outlook->position_m, mission_->goal_m);
  if (!way_m) return Command::STATE_NO_ROUTE;
  if (outlook->IsUnknownTowards(*way_m)) return Command::STATE_UNKNOWN_SPACE;

  const float aim_m = std::clamp(way_m->norm(), std::min(kNearestBendM, distance_m), kFarthestGoalM);
  const Situation situation = SituationIn(*outlook, way_m->normalized() * aim_m);
  Actions actions = ActionsIn(situation);
  for (Eigen::Vector2f& action : actions) action *= options_.top_speed_mps;
  if (const auto escape_mps = outlook->Escape(actions, options_.radius_m)) {
    velocity_mps_ = *escape_mps;
    return Command::STATE_DRIVING;
  }
  ActionSet allowed;
  for (std::size_t i = 0; i < kActionCount; ++i) allowed[i] = outlook->Allows(actions[i], options_.radius_m);
  velocity_mps_ = options_.top_speed_mps *
                  sarl_.Decide(situation, options_.is_social ? &social_ : nullptr, allowed).velocity_mps;
  return Command::STATE_DRIVING;
}

}  // namespace lookout
