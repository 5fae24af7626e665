#include "apps/setup/alignment.hpp"

#include <Eigen/Eigenvalues>
#include <array>
#include <cmath>
#include <nanoflann.hpp>

#include "apps/setup/voxels.hpp"

namespace lookout {
namespace {

using Places = Eigen::Matrix<float, Eigen::Dynamic, 2, Eigen::RowMajor>;
using PlaceTree = nanoflann::KDTreeEigenMatrixAdaptor<Places>;

// How well one set of places lies on another.
struct Match {
  Eigen::Isometry2f move = Eigen::Isometry2f::Identity();
  Eigen::Matrix3f normal = Eigen::Matrix3f::Zero();  // Of x, y and the turn.
  int count = 0;
};

// One step of ICP, from each place to the line through its nearest neighbours.
Match Improve(const Places& fixed, const PlaceTree& tree, const std::vector<Eigen::Vector2f>& moving,
              const Eigen::Isometry2f& move, float reach_m) {
  constexpr int kNeighbours = 5;
  Match match;
  Eigen::Vector3f pull = Eigen::Vector3f::Zero();
  for (const Eigen::Vector2f& own_m : moving) {
    const Eigen::Vector2f place_m = move * own_m;
    std::array<Eigen::Index, kNeighbours> nearest{};
    std::array<float, kNeighbours> squares_m2{};
    tree.query(place_m.data(), kNeighbours, nearest.data(), squares_m2.data());
    if (squares_m2[0] > reach_m * reach_m) continue;
    const Eigen::Matrix<float, kNeighbours, 2> near_m = fixed(nearest, Eigen::all);
    const Eigen::Matrix<float, kNeighbours, 2> spread_m = near_m.rowwise() - near_m.colwise().mean();
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> axes;
    axes.computeDirect(spread_m.transpose() * spread_m);
    const Eigen::Vector2f across = axes.eigenvectors().col(0);
    const Eigen::Vector3f row(across.x(), across.y(), across.y() * place_m.x() - across.x() * place_m.y());
    const float gap_m = across.dot(near_m.row(0).transpose() - place_m);
    const float weight = 1 / (1 + 16 * gap_m * gap_m / (reach_m * reach_m));
    match.normal += weight * row * row.transpose();
    pull += weight * gap_m * row;
    ++match.count;
  }
  const Eigen::Vector3f step = (match.normal + Eigen::Matrix3f::Identity()).inverse() * pull;
  match.move = Eigen::Translation2f(step.head<2>()) * Eigen::Rotation2Df(step.z()) * move;
  return match;
}

// Two walls that run the same way leave it free to slide between them.
bool IsSettled(const Match& match, std::size_t place_count) {
  constexpr float kLeastShareAcross = 0.06F;
  constexpr float kLeastShareInCommon = 0.2F;
  constexpr int kFewestInCommon = 50;
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> holds;
  holds.computeDirect(match.normal.topLeftCorner<2, 2>());
  return match.count >= kFewestInCommon &&
         static_cast<float>(match.count) > kLeastShareInCommon * static_cast<float>(place_count) &&
         holds.eigenvalues()[0] > kLeastShareAcross * holds.eigenvalues()[1];
}

}  // namespace

std::vector<Eigen::Vector2f> UprightPlaces(const LidarSurvey& lidar, const Mount& mount, float floor_m) {
  constexpr float kFarthestM = 30;
  constexpr float kOwnVehicleM = 1;
  constexpr float kLeastRiseM = 0.15F;
  const Eigen::AlignedBox3f region(Eigen::Vector3f(-kFarthestM, -kFarthestM, floor_m + 0.25F),
                                   Eigen::Vector3f(kFarthestM, kFarthestM, floor_m + 2.2F));
  std::vector<Eigen::Vector2f> places;
  for (const auto& [cell, column] : LastingVoxels(lidar.turns, mount, region, {0.1F, 0.1F, 2}, 0.6)) {
    const Eigen::Vector2f place_m = column.sum_m.head<2>().cast<float>() / column.count;
    if (column.bounds.sizes().z() > kLeastRiseM &&
        (place_m - mount.position_m.head<2>()).norm() > kOwnVehicleM)
      places.push_back(place_m);
  }
  return places;
}

std::optional<Mount> Align(const std::vector<Eigen::Vector2f>& fixed, const LidarSurvey& lidar,
                           const Mount& mount, float floor_m) {
  constexpr std::size_t kFewestPlaces = 50;
  constexpr int kStepsAtEachReach = 6;
  if (fixed.size() < kFewestPlaces) return std::nullopt;
  const Places places = Places::Map(fixed.front().data(), std::ssize(fixed), 2);
  const PlaceTree tree(2, std::cref(places));
  const std::vector<Eigen::Vector2f> moving = UprightPlaces(lidar, mount, floor_m);
  const Eigen::Translation2f sensor(mount.position_m.head<2>());
  Match best;
  for (const float yaw_deg : {0.0F, -6.0F, 6.0F, -12.0F, 12.0F}) {
    Match match{sensor * Eigen::Rotation2Df(Radians(yaw_deg)) * sensor.inverse()};
    for (const float reach_m : {1.0F, 0.5F, 0.25F, 0.12F}) {
      for (int step = 0; step < kStepsAtEachReach; ++step)
        match = Improve(places, tree, moving, match.move, reach_m);
    }
    if (match.count > best.count) best = match;
  }
  if (!IsSettled(best, std::min(moving.size(), fixed.size()))) return std::nullopt;
  Mount aligned = mount;
  aligned.position_m.head<2>() = best.move * mount.position_m.head<2>().eval();
  aligned.yaw_rad += Eigen::Rotation2Df(best.move.linear()).angle();
  // A room looks much the same when it is turned round.
  constexpr float kFarthestShiftM = 0.75F;
  constexpr float kFarthestTurnRad = Radians(20.0F);
  const bool is_near = (aligned.position_m - mount.position_m).norm() < kFarthestShiftM &&
                       std::abs(aligned.yaw_rad - mount.yaw_rad) < kFarthestTurnRad;
  return is_near ? std::optional(aligned) : std::nullopt;
}

}  // namespace lookout
