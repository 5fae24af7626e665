#include "core/motion/landmark_map.hpp"

#include <cmath>

namespace lookout {
namespace {

using namespace std::chrono_literals;

// What has not been seen again for this long gives way to a rival; after the second it is forgotten, so that
// a place that is come back to is not matched across the drift of the whole way round.
constexpr Duration kYieldsAfter = 500ms;
constexpr Duration kForgottenAfter = 5s;

constexpr float kConfirmsWithinM = 0.1F;

Eigen::Vector2i SquareOf(const Eigen::Vector2f& place_m) {
  return (place_m / LandmarkMap::kSquareM).array().floor().cast<int>();
}

bool IsSameSort(const PlacedLandmark& a, const PlacedLandmark& b) {
  constexpr float kAlike = 0.85F;
  return std::abs(a.normal.dot(b.normal)) > kAlike || a.normal.squaredNorm() + b.normal.squaredNorm() == 0;
}

}  // namespace

Placement::Placement(const PlanarPose& pose, const Twist& twist, Instant time)
    : time_(time),
      twist_(twist.cast<float>()),
      origin_((pose.position_m / LandmarkMap::kSquareM).array().floor().cast<int>()),
      vehicle_m_((pose.position_m - origin_.cast<double>() * LandmarkMap::kSquareM).cast<float>()),
      rotation_(Eigen::Rotation2Df(static_cast<float>(pose.heading_rad)).toRotationMatrix()) {}

PlacedLandmark Placement::operator()(const Landmark& landmark) const {
  // A vehicle turns little within two turns of its lidar, so short series do for sine and cosine.
  const float seconds = SecondsAfter(landmark);
  const float turn_rad = twist_.z() * seconds;
  const float cos = 1 - turn_rad * turn_rad / 2;
  const float sin = turn_rad * (1 - turn_rad * turn_rad / 6);
  const auto left_of = [](const Eigen::Vector2f& v) { return Eigen::Vector2f(-v.y(), v.x()); };
  const Eigen::Vector2f travel_m = seconds * (twist_.head<2>() + turn_rad / 2 * left_of(twist_.head<2>()));
  return {.place_m =
              vehicle_m_ + rotation_ * (cos * landmark.place_m + sin * left_of(landmark.place_m) + travel_m),
          .normal = rotation_ * (cos * landmark.normal + sin * left_of(landmark.normal))};
}

LandmarkMap::LandmarkMap() : squares_(std::size_t{kSide} * kSide) {}

bool LandmarkMap::Holds(const Square& square, const Eigen::Vector2i& index) const {
  return square.generation == generation_ && square.index == index &&
         now_ - square.confirmed < kForgottenAfter;
}

// The first sighting stands for as long as it is confirmed, so a vehicle that stands still does not drift.
void LandmarkMap::Add(const Placement& placement, const Landmark& landmark) {
  now_ = std::max(now_, landmark.time);
  PlacedLandmark seen = placement(landmark);
  const Eigen::Vector2i near_origin = SquareOf(seen.place_m);
  const Eigen::Vector2i index = placement.origin() + near_origin;
  seen.place_m -= near_origin.cast<float>() * kSquareM;

  Square& square = squares_[Slot(index)];
  if (Holds(square, index)) {
    const Eigen::Vector2f offset_m = seen.place_m - square.landmark.place_m;
    const float error_m = landmark.is_post() ? offset_m.norm() : std::abs(offset_m.dot(seen.normal));
    if (IsSameSort(seen, square.landmark) && error_m < kConfirmsWithinM) square.confirmed = now_;
    if (now_ - square.confirmed < kYieldsAfter) return;
  }
  square = {.index = index, .landmark = seen, .confirmed = now_, .generation = generation_};
}

std::optional<PlacedLandmark> LandmarkMap::Match(const Placement& placement,
                                                 const PlacedLandmark& seen) const {
  std::optional<PlacedLandmark> nearest;
  float nearest_m2 = 1;
  const Eigen::Vector2i middle = SquareOf(seen.place_m);
  for (int y = middle.y() - 1; y <= middle.y() + 1; ++y) {
    for (int x = middle.x() - 1; x <= middle.x() + 1; ++x) {
      const Eigen::Vector2i index = placement.origin() + Eigen::Vector2i(x, y);
      const Square& square = squares_[Slot(index)];
      if (!Holds(square, index) || !IsSameSort(seen, square.landmark)) continue;
      const Eigen::Vector2f place_m =
          Eigen::Vector2i(x, y).cast<float>() * kSquareM + square.landmark.place_m;
      const float distance_m2 = (place_m - seen.place_m).squaredNorm();
      if (distance_m2 >= nearest_m2) continue;
      nearest_m2 = distance_m2;
      nearest = {place_m, square.landmark.normal};
    }
  }
  return nearest;
}

}  // namespace lookout
