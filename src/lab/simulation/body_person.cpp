#include "lab/simulation/body_person.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lookout {
namespace {

using Eigen::Vector3f;

constexpr float kHipM = 0.91F;

// How someone stands and dresses. The default is upright, with the arms hanging.
struct Manner {
  struct Arm {
    float raised_rad = 0;  // Forwards, at the shoulder.
    float bent_rad = 0;
    float spread_m = 0;  // Of the elbow.
  };
  float stoop = 0;  // How far the body above the hips goes forward for each metre up.
  float stance_rad = 0;
  float feet_spread_m = 0;
  float head_scale = 1;
  // Black hair and black cloth return few beams.
  float head_loss = 0;
  float leg_loss = 0;
  std::array<Arm, 2> arms{};
};

// Habits of bearing fade as `standing` goes from 1 to 0.
Manner MannerOf(const Appearance& looks, float standing) {
  if (looks.variant == 0) return {};
  Dice dice(looks.variant, 0);
  const auto seldom = [&](float most) { return most * std::pow(dice.Uniform(), 4.F); };
  const auto habit = [&](float most) { return standing * seldom(most); };
  const auto arm = [&] { return Manner::Arm{habit(0.7F), habit(2.2F), seldom(0.1F)}; };
  // A child's head is nearly as large as an adult's; hair, hoods and hats add to it.
  return {habit(0.4F),
          habit(0.25F),
          dice.Uniform(-0.03F, 0.08F),
          dice.Uniform(0.95F, 1.25F) * std::sqrt(1.75F / looks.size_m.z()),
          seldom(0.9F),
          seldom(0.9F),
          {arm(), arm()}};
}

// All are 0 in somebody who stands, and turn forwards: the legs from the vertical, the arms from the trunk.
struct Joints {
  float trunk_rad;
  float thigh_rad;
  float shin_rad;
  float upper_arm_rad;
  float forearm_rad;
};

Joints JointsOf(const Eigen::Vector4f& postures) {
  constexpr float kFlatRad = 1.5708F;
  const auto blend = [&](float crouching, float crawling, float lying) {
    return postures.dot(Eigen::Vector4f(0, crouching, crawling, lying));
  };
  return {.trunk_rad = blend(0.6F, 1.35F, kFlatRad),
          .thigh_rad = blend(1.75F, 0, -kFlatRad),
          .shin_rad = blend(-0.6F, -kFlatRad, -kFlatRad),
          .upper_arm_rad = blend(0.9F, 1.65F, 0),
          .forearm_rad = blend(1.6F, 1.75F, 0)};
}

// The joints bend about the hips. This brings the body down onto the ground, and over its place.
void Settle(Body& body, float share) {
  const Vector3f shift_m = -share * Vector3f(body.bounds_m.center().x(), 0, body.bounds_m.min().z());
  for (Solid& solid : body.solids) solid.centre_m += shift_m;
  body.bounds_m.translate(shift_m);
}

}  // namespace

float OffTheFeet(const Eigen::Vector4f& postures) { return std::min(10 * (1 - postures.x()), 1.F); }

void SculptPerson(const BodyBuilder& builder, const Appearance& looks, const Articulation& articulation,
                  float phase_rad, float reach) {
  const Eigen::Vector4f& postures = articulation.postures;
  const Manner manner = MannerOf(looks, postures.x());
  const Joints joints = JointsOf(postures);
  // 0 at rest and 1 at a brisk walk. Somebody who lies and moves is being dragged.
  const float vigour = std::min(articulation.speed_mps / 1.4F, 1.2F) * (1 - postures.w());
  const Material head{.reflectivity = kSkin.reflectivity, .transparency = manner.head_loss};
  const Material jacket{.reflectivity = looks.reflectivity};
  const Material trousers{.reflectivity = looks.lower_reflectivity, .transparency = manner.leg_loss};
  const auto hanging = [&](float length, float angle_rad) {
    return Vector3f(reach * length * std::sin(angle_rad), 0, -length * std::cos(angle_rad));
  };
  BodyBuilder trunk = builder;
  trunk.frame.col(2) += manner.stoop * builder.frame.col(0);
  trunk.origin_m -= kHipM * manner.stoop * builder.frame.col(0);
  if (joints.trunk_rad != 0) {
    const Eigen::Matrix3f bow = Eigen::AngleAxisf(joints.trunk_rad, Vector3f::UnitY()).matrix();
    const Vector3f hips_m = kHipM * builder.frame.col(2);
    trunk.frame = bow * trunk.frame;
    trunk.origin_m = hips_m + bow * (trunk.origin_m - hips_m);
  }
  trunk.Upright(Form::kBall, {0.01F, 0, 1.625F}, {0.2F * manner.head_scale, 0.17F * manner.head_scale, 0.25F},
                head);
  trunk.Upright(Form::kBall, {0, 0, 1.39F}, {0.24F, 0.48F, 0.26F}, jacket);
  trunk.Upright(Form::kCylinder, {0, 0, 1.11F}, {0.28F, 0.37F, 0.56F}, jacket);
  for (const float side : {-1.F, 1.F}) {
    const float swing_rad = 0.42F * vigour * side * std::sin(phase_rad);
    // A knee bends while its leg comes forward.
    const float bend_rad = 0.8F * vigour * std::max(0.F, side * std::cos(phase_rad));
    const Vector3f hip(0, side * 0.095F, kHipM);
    const Vector3f apart(0, side * manner.feet_spread_m / 2, 0);
    const Vector3f knee =
        hip + hanging(0.43F, swing_rad + side * manner.stance_rad + bend_rad / 4 + joints.thigh_rad) + apart;
    const Vector3f ankle = knee + hanging(0.43F, swing_rad - bend_rad * 3 / 4 + joints.shin_rad) + apart;
    builder.Rod(hip, knee, 0.085F, trousers);
    builder.Rod(knee, ankle, 0.06F, trousers);
    builder.Upright(Form::kBall, ankle + Vector3f(0.03F, 0, 0), {0.24F, 0.1F, 0.1F}, trousers);

    const Vector3f shoulder(0, side * 0.21F, 1.41F);
    const Manner::Arm& arm = manner.arms[side > 0 ? 1 : 0];
    const Vector3f elbow = shoulder +
                           hanging(0.31F, arm.raised_rad - 0.8F * swing_rad + joints.upper_arm_rad) +
                           Vector3f(0, side * arm.spread_m, 0);
    trunk.Rod(shoulder, elbow, 0.05F, jacket);
    trunk.Rod(elbow,
              elbow + hanging(0.35F, arm.bent_rad + 0.1F + 0.3F * vigour - swing_rad + joints.forearm_rad),
              0.04F, jacket);
  }
  if (postures.x() < 1) Settle(builder.body, OffTheFeet(postures));
}

}  // namespace lookout
