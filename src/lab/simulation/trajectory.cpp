#include "lab/simulation/trajectory.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

// A change of velocity is spread over this long before and after its waypoint, if the legs allow.
constexpr double kEasingS = 0.75;

// Slower than this, a velocity has no direction to speak of.
constexpr double kLeastSpeedMps = 1e-6;

double Bearing(const Eigen::Vector2d& direction) { return std::atan2(direction.y(), direction.x()); }

}  // namespace

Trajectory::Trajectory(const Motion& motion)
    : start_{.position_m = {motion.x_m, motion.y_m}, .heading_rad = motion.heading_rad},
      velocity_mps_(motion.vx_mps, motion.vy_mps),
      yaw_rate_radps_(motion.yaw_rate_radps),
      speed_mps_(motion.speed_mps),
      loop_(motion.loop),
      head_start_s_(motion.head_start_s) {
  if (!motion.path.empty()) {
    start_.position_m = {motion.path.front().x_m, motion.path.front().y_m};
    velocity_mps_.setZero();
    yaw_rate_radps_ = 0;
    if (speed_mps_ > 0) LayLegs(motion.path);
  } else if (!velocity_mps_.isZero()) {
    start_.heading_rad = Bearing(velocity_mps_);
  }
}

MotionState Trajectory::At(double time_s) const {
  return legs_.empty() ? OnArc(time_s - start_s_) : OnPath(time_s + head_start_s_);
}

void Trajectory::Redirect(double time_s, const Twist& twist) {
  start_ = At(time_s).pose;
  start_s_ = time_s;
  velocity_mps_ = Eigen::Rotation2Dd(start_.heading_rad) * twist.head<2>();
  yaw_rate_radps_ = twist.z();
  legs_.clear();
}

void Trajectory::LayLegs(const std::vector<Waypoint>& path) {
  const auto add = [&](const Eigen::Vector2d& from, const Eigen::Vector2d& step, double duration_s) {
    if (duration_s <= 0) return;
    legs_.push_back({lap_s_, duration_s, lap_m_, from, step / duration_s, Bearing(step)});
    lap_s_ += duration_s;
    lap_m_ += step.norm();
  };
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool ends_here = i + 1 == path.size() && !loop_;
    const Waypoint& next = path[(i + 1) % path.size()];
    const Eigen::Vector2d here(path[i].x_m, path[i].y_m);
    const Eigen::Vector2d step = Eigen::Vector2d(next.x_m, next.y_m) - here;
    add(here, Eigen::Vector2d::Zero(), ends_here ? 2 * kEasingS : path[i].wait_s);
    if (!ends_here) add(here, step, step.norm() / speed_mps_);
  }
  if (lap_m_ == 0) legs_.clear();
  AimWaits();
}

void Trajectory::AimWaits() {
  const auto moves = [](const Leg& leg) { return !leg.velocity_mps.isZero(0); };
  if (legs_.empty()) return;
  double heading_rad = loop_ ? std::ranges::find_if(legs_.rbegin(), legs_.rend(), moves)->heading_rad
                             : std::ranges::find_if(legs_, moves)->heading_rad;
  for (Leg& leg : legs_) {
    if (!moves(leg)) {
      leg.heading_rad = heading_rad;
      const Leg* next = Neighbour(leg, 1);
      if (next != nullptr && moves(*next)) leg.turn_rad = WrapAngle(next->heading_rad - heading_rad);
    }
    heading_rad = leg.heading_rad + leg.turn_rad;
  }
}

const Trajectory::Leg* Trajectory::Neighbour(const Leg& leg, int step) const {
  const std::ptrdiff_t count = std::ssize(legs_);
  const std::ptrdiff_t index = &leg - legs_.data() + step;
  return loop_ || (index >= 0 && index < count) ? &legs_[(index + count) % count] : nullptr;
}

MotionState Trajectory::OnArc(double time_s) const {
  const double turn_rad = yaw_rate_radps_ * time_s;
  const double chord_s = turn_rad == 0 ? time_s : 2 * std::sin(turn_rad / 2) / yaw_rate_radps_;
  return {
      .pose = {.position_m = start_.position_m + Eigen::Rotation2Dd(turn_rad / 2) * velocity_mps_ * chord_s,
               .heading_rad = WrapAngle(start_.heading_rad + turn_rad)},
      .velocity_mps = Eigen::Rotation2Dd(turn_rad) * velocity_mps_,
      .travelled_m = velocity_mps_.norm() * time_s};
}

MotionState Trajectory::OnPath(double time_s) const {
  const double laps = loop_ ? std::floor(time_s / lap_s_) : 0;
  const double lap_time_s = std::clamp(time_s - laps * lap_s_, 0.0, lap_s_);
  const Leg& leg = *std::prev(std::ranges::upper_bound(legs_, lap_time_s, {}, &Leg::start_s));
  const double into_s = lap_time_s - leg.start_s;

  MotionState state{.pose = {.position_m = leg.from_m + leg.velocity_mps * into_s},
                    .velocity_mps = leg.velocity_mps,
                    .travelled_m = laps * lap_m_ + leg.travelled_m + leg.velocity_mps.norm() * into_s};

  // Near a waypoint the velocity passes evenly into the neighbouring leg's.
  const int side = into_s < leg.duration_s / 2 ? -1 : 1;
  double turn_margin_s = 0;
  if (const Leg* neighbour = Neighbour(leg, side)) {
    const double easing_s = std::min({kEasingS, leg.duration_s / 4, neighbour->duration_s / 4});
    const double eased_s = std::max(0.0, easing_s - (side < 0 ? into_s : leg.duration_s - into_s));
    const double share = eased_s / (2 * easing_s);
    const double lead_s = side * share * eased_s / 2;
    const Eigen::Vector2d change_mps = neighbour->velocity_mps - leg.velocity_mps;
    state.pose.position_m += change_mps * lead_s;
    state.velocity_mps += change_mps * share;
    state.travelled_m += (neighbour->velocity_mps.norm() - leg.velocity_mps.norm()) * lead_s;
    turn_margin_s = easing_s;
  }

  const double turned =
      std::clamp(0.5 + (into_s - leg.duration_s / 2) / (leg.duration_s - 2 * turn_margin_s), 0.0, 1.0);
  state.pose.heading_rad = state.velocity_mps.norm() > kLeastSpeedMps
                               ? Bearing(state.velocity_mps)
                               : WrapAngle(leg.heading_rad + leg.turn_rad * turned);
  return state;
}

}  // namespace lookout
