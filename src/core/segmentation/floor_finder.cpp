#include "core/segmentation/floor_finder.hpp"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <random>
#include <utility>

namespace lookout {
namespace {

constexpr float kSampleSpacingM = 0.6F;
constexpr float kOnFloorM = 0.06F;
constexpr float kUnderFloorM = 0.25F;
constexpr float kUnderFloorPenalty = 2;  // A table top has returns beneath it; the floor has next to none.
constexpr float kLeastSupport = 8;
constexpr float kLeastSensorHeightM = 0.15F;  // Any nearer, the level beams' own plane would pass for it.
constexpr float kSteepestFloor = 0.4F;
constexpr int kFloorGuesses = 24;
constexpr float kLeastStepM = 0.14F;
constexpr float kShareOfDock = 0.4F;
constexpr float kShareToKeepDock = 0.1F;

}  // namespace

void FloorFinder::Sample(const Wedge& wedge, std::span<const ProfileBin> profile) {
  const int end = count_ + kSamplesPerWedge;
  float next_range_m = 0;
  for (const ProfileBin& bin : profile) {
    if (count_ == end) break;
    if (bin.range_m < next_range_m || bin.lowest_m > kSteepestFloor * bin.range_m) continue;
    next_range_m = bin.range_m + kSampleSpacingM;
    x_m_[count_] = wedge.along.x() * bin.range_m;
    y_m_[count_] = wedge.along.y() * bin.range_m;
    z_m_[count_] = bin.lowest_m;
    flat_[count_] = bin.upright ? 0 : 1;
    taken_[count_++] = 1;
  }
  wedge_ends_[wedge_count_] = count_;
  if (++wedge_count_ == kWedgeCount / kWedgeStride) Fit();
}

void FloorFinder::DropSamples() {
  count_ = 0;
  wedge_count_ = 0;
  flat_.setZero();
  taken_.setZero();
}

FloorFinder::Samples FloorFinder::Heights(const Floor& floor) const {
  return z_m_ + floor.sensor_height_m - floor.gradient.x() * x_m_ - floor.gradient.y() * y_m_;
}

FloorFinder::Support FloorFinder::SupportOf(const Floor& floor) const {
  const bool plausible =
      floor.sensor_height_m > kLeastSensorHeightM && floor.gradient.norm() < kSteepestFloor;
  if (!plausible) return {};
  const Samples heights = Heights(floor);
  const Samples on = (1 - heights.square() * (0.5F / (kOnFloorM * kOnFloorM))).max(0) * flat_;
  const Samples under = (heights * (-1 / kUnderFloorM) - 0.5F).max(0).min(1) * taken_;
  return {on.sum(), under.sum()};
}

// A dock has returns beneath it as a table does. But it reaches well out from the vehicle over much of the
// way round, before anything lower is seen.
bool FloorFinder::IsStoodOn(const Floor& floor) const {
  constexpr float kBeyondAnyRoofM = 3;
  constexpr int kFewestOnDock = 3;
  const bool is_held = floor_ && std::abs(floor.sensor_height_m - floor_->sensor_height_m) < kOnFloorM;
  const Samples heights = Heights(floor);
  float wedges = 0;
  for (int begin = 0; const int end : wedge_ends_) {
    int on = 0;
    for (int i = std::exchange(begin, end); i < end && heights[i] > -kLeastStepM; ++i)
      on += static_cast<int>(flat_[i] != 0 && std::abs(heights[i]) < kOnFloorM &&
                             std::hypot(x_m_[i], y_m_[i]) > kBeyondAnyRoofM);
    wedges += static_cast<float>(on >= kFewestOnDock);  // Any plane that cuts the floor has one.
  }
  return wedges > (is_held ? kShareToKeepDock : kShareOfDock) * static_cast<float>(wedge_ends_.size());
}

Floor FloorFinder::Refined(const Floor& floor) const {
  const Samples heights = Heights(floor);
  // The weak prior keeps the tilt where the samples do not fix it, as along a corridor.
  Eigen::Matrix3f normal = Eigen::Vector3f(1e-3F, 1, 1).asDiagonal();
  Eigen::Vector3f right = Eigen::Vector3f::Zero();
  for (int i = 0; i < count_; ++i) {
    if (flat_[i] == 0 || std::abs(heights[i]) > kOnFloorM) continue;
    const Eigen::Vector3f row(1, x_m_[i], y_m_[i]);
    normal += row * row.transpose();
    right += row * heights[i];
  }
  const Eigen::Vector3f step = normal.inverse() * right;
  return {.sensor_height_m = floor.sensor_height_m - step[0], .gradient = floor.gradient + step.tail<2>()};
}

float FloorFinder::Thickness(const Floor& floor) const {
  const Samples misfits_m = Heights(floor).abs();
  const Samples near = flat_ * (misfits_m < kUnderFloorM).cast<float>();
  const float mean_misfit_m = (misfits_m * near).sum() / std::max(near.sum(), 1.0F);
  return std::min(kThinnestGroundM + 2 * mean_misfit_m, kThickestGroundM);
}

void FloorFinder::Fit() {
  boost::container::static_vector<Eigen::Vector3f, kMaxSamples> flats;
  for (int i = 0; i < count_; ++i) {
    if (flat_[i] != 0) flats.emplace_back(x_m_[i], y_m_[i], z_m_[i]);
  }

  std::optional<Floor> best;
  float best_support = kLeastSupport;
  boost::container::static_vector<std::pair<Floor, float>, 2 * kFloorGuesses + 1> considered;
  const auto consider = [&](const Floor& floor) {
    const auto [on, under] = SupportOf(floor);
    considered.emplace_back(floor, on);
    const float support = on - kUnderFloorPenalty * under;
    if (support <= best_support) return;
    best = floor;
    best_support = support;
  };
  if (floor_) consider(*floor_);
  std::minstd_rand random;  // The same guesses every time.
  for (int guess = 0; guess < kFloorGuesses && !flats.empty(); ++guess) {
    const Eigen::Vector3f& a = flats[random() % flats.size()];
    const Eigen::Vector3f& b = flats[random() % flats.size()];
    const Eigen::Vector3f& c = flats[random() % flats.size()];
    consider({.sensor_height_m = -a.z()});
    const Eigen::Vector3f normal = (b - a).cross(c - a);
    if (std::abs(normal.z()) < 0.1F) continue;  // All but in one line.
    const Eigen::Vector2f gradient = -normal.head<2>() / normal.z();
    consider({.sensor_height_m = gradient.dot(a.head<2>()) - a.z(), .gradient = gradient});
  }
  const auto support_above_best = [&](const std::pair<Floor, float>& guess) {
    return !best || guess.first.sensor_height_m < best->sensor_height_m - kLeastStepM ? guess.second : 0;
  };
  const auto dock = std::ranges::max_element(considered, {}, support_above_best);
  if (dock != considered.end() && support_above_best(*dock) > kLeastSupport && IsStoodOn(dock->first))
    best = dock->first;
  is_in_sight_ = best.has_value();
  if (best) floor_ = Refined(Refined(*best));
  ground_thickness_m_ = best ? Thickness(*floor_) : kThickestGroundM;

  lowest_m_ = std::min((z_m_ * taken_).minCoeff(), 0.0F);
  is_all_overhead_ = count_ > 0 && lowest_m_ == 0;
  DropSamples();
}

}  // namespace lookout
