#include "lab/simulation/actor.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/simulation/body_person.hpp"

namespace lookout {
namespace {

// What `value` has become by `time_s`. A change starts and ends gently, unless the next cuts it short.
template <typename Value, typename Change, typename Goal>
Value AfterChanges(Value value, const std::vector<Change>& changes, double time_s, Goal goal_of) {
  for (std::size_t i = 0; i < changes.size() && changes[i].time_s <= time_s; ++i) {
    const double until_s = i + 1 < changes.size() ? std::min(time_s, changes[i + 1].time_s) : time_s;
    const double run_s = std::max(until_s - changes[i].time_s, 0.0);
    const Value goal = goal_of(changes[i]);
    if (run_s >= changes[i].duration_s) {
      value = goal;
    } else {
      const auto part = static_cast<float>(run_s / changes[i].duration_s);
      value += (goal - value) * (part * part * (3 - 2 * part));
    }
  }
  return value;
}

float LiftAfter(float lift_m, const std::vector<LiftChange>& changes, double time_s) {
  return AfterChanges(lift_m, changes, time_s, [](const LiftChange& change) { return change.lift_m; });
}

Eigen::Vector4f SharesOf(Posture posture) { return Eigen::Vector4f::Unit(static_cast<int>(posture)); }

}  // namespace

Actor::Actor(const SceneObject& object, const Appearance& looks)
    : object_(object),
      looks_(looks),
      trajectory_(object.motion),
      is_still_(trajectory_.is_still() && object.posture_changes.empty() && object.swings.empty() &&
                object.lift_changes.empty()) {
  const bool changes_form = IsArticulated(looks.shape) || (lifts_forks() && !object.lift_changes.empty());
  if (is_still_ || !changes_form) BuildBody(looks_, ArticulationAt(StateAt(0), 0), rigid_body_);
  reach_m_ = Reach();
}

bool Actor::leaves_feet() const {
  return object_.shape == Shape::kPerson &&
         (object_.posture != Posture::kStanding || !object_.posture_changes.empty());
}

Eigen::AlignedBox3f Actor::Reach() const {
  if (is_rigid()) return rigid_body_.bounds_m;
  if (lifts_forks()) {
    Eigen::AlignedBox3f reach_m;
    Body body;
    const auto extend = [&](float fork_height_m) {
      BuildBody(looks_, {.fork_height_m = fork_height_m}, body);
      reach_m.extend(body.bounds_m);
    };
    extend(object_.fork_height_m);
    for (const LiftChange& change : object_.lift_changes) extend(change.lift_m);
    return reach_m;
  }
  const Eigen::Vector3f& size_m = looks_.size_m;
  const float limbs_m = leaves_feet() ? 0.6F * size_m.z() : SwingReachM(looks_);
  const float margin_m = 0.08F * size_m.z() + looks_.bloom_m;
  const Eigen::Vector3f most_m(size_m.x() / 2 + limbs_m, 0.7F * size_m.y(), size_m.z());
  return {Eigen::Vector3f(-most_m.x(), -most_m.y(), 0).array() - margin_m, most_m.array() + margin_m};
}

double Actor::SwingAt(double time_s) const {
  return AfterChanges(0.0, object_.swings, time_s, [](const Swing& swing) { return swing.angle_rad; });
}

MotionState Actor::StateAt(double time_s) const {
  MotionState state = trajectory_.At(time_s);
  if (object_.keeps_heading) state.pose.heading_rad = object_.motion.heading_rad;
  if (object_.swings.empty()) return state;

  constexpr double kStepS = 1e-3;
  const double angle_rad = SwingAt(time_s);
  const double rate_radps = (SwingAt(time_s + kStepS) - angle_rad) / kStepS;
  const Eigen::Vector2d shut_m =
      Eigen::Rotation2Dd(state.pose.heading_rad) * Eigen::Vector2d(looks_.size_m.x() / 2, 0);
  const Eigen::Vector2d open_m = Eigen::Rotation2Dd(angle_rad) * shut_m;
  state.pose.position_m += open_m - shut_m;
  state.pose.heading_rad = WrapAngle(state.pose.heading_rad + angle_rad);
  state.velocity_mps += rate_radps * Eigen::Vector2d(-open_m.y(), open_m.x());
  return state;
}

float Actor::LiftAt(double time_s) const {
  return lifts_forks() ? object_.lift_m : LiftAfter(object_.lift_m, object_.lift_changes, time_s);
}

Articulation Actor::ArticulationAt(const MotionState& state, double time_s) const {
  return {.travelled_m = state.travelled_m,
          .speed_mps = static_cast<float>(state.velocity_mps.norm()),
          .postures = AfterChanges(SharesOf(object_.posture), object_.posture_changes, time_s,
                                   [](const PostureChange& change) { return SharesOf(change.posture); }),
          .fork_height_m = LiftAfter(object_.fork_height_m, object_.lift_changes, time_s)};
}

Eigen::Vector3f Actor::SizeAt(double time_s) const {
  if (!leaves_feet() && !lifts_forks()) return looks_.size_m;
  const Articulation at_rest = ArticulationAt({}, time_s);
  Body body;
  BuildBody(looks_, at_rest, body);
  if (lifts_forks()) return {looks_.size_m.x(), looks_.size_m.y(), body.bounds_m.max().z()};
  return looks_.size_m + OffTheFeet(at_rest.postures) * (body.bounds_m.sizes() - looks_.size_m);
}

Actor::Sweep Actor::SweepDuring(double from_s, double duration_s) const {
  Sweep sweep{.centre_m = trajectory_.At(from_s + duration_s / 2).pose.position_m.cast<float>(),
              .radius_m = looks_.size_m.head<2>().norm() / 2 + SwingReachM(looks_),
              .lift_m = object_.lift_m,
              .height_m = looks_.size_m.z()};
  // These can stand out of their size by more than a stride.
  if (leaves_feet() || lifts_forks() || looks_.shape == Shape::kChain || looks_.bloom_m > 0) {
    sweep.radius_m = reach_m_.min().cwiseAbs().cwiseMax(reach_m_.max()).head<2>().norm();
    sweep.lift_m += reach_m_.min().z();
    sweep.height_m = reach_m_.sizes().z();
  }
  sweep.radius_m += static_cast<float>(trajectory_.top_speed_mps() * duration_s / 2);
  if (!object_.swings.empty()) sweep.radius_m += looks_.size_m.x();
  if (lifts_forks()) return sweep;

  float lowered_m = 0;
  float raised_m = 0;
  for (const LiftChange& change : object_.lift_changes) {
    lowered_m = std::max(lowered_m, object_.lift_m - change.lift_m);
    raised_m = std::max(raised_m, change.lift_m - object_.lift_m);
  }
  sweep.lift_m -= lowered_m;
  sweep.height_m += lowered_m + raised_m;
  return sweep;
}

}  // namespace lookout
