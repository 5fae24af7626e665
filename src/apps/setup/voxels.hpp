#pragma once

#include <Eigen/Geometry>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "apps/setup/survey.hpp"

namespace lookout {

// The returns of a survey that fell into one cell of the vehicle frame.
struct Voxel {
  Eigen::AlignedBox3f bounds;
  Eigen::Vector3d sum_m = Eigen::Vector3d::Zero();
  int count = 0;
  std::size_t turn_count = 0;
  const SampledTurn* last_turn = nullptr;
};

using Voxels = std::map<std::array<int, 3>, Voxel>;

// Those within `region` that hold returns in at least that share of the turns.
inline Voxels LastingVoxels(std::span<const SampledTurn> turns, const Mount& mount,
                            const Eigen::AlignedBox3f& region, const Eigen::Array3f& size_m, double share) {
  Voxels voxels;
  const Eigen::Matrix3f rotation = mount.Rotation();
  for (const SampledTurn& turn : turns) {
    for (const Point& point : turn.points) {
      const Eigen::Vector3f place_m =
          rotation * Eigen::Vector3f(point.x_m, point.y_m, point.z_m) + mount.position_m;
      if (!region.contains(place_m)) continue;
      const Eigen::Array3i cell = ((place_m - region.min()).array() / size_m).cast<int>();
      Voxel& voxel = voxels[{cell.x(), cell.y(), cell.z()}];
      voxel.bounds.extend(place_m);
      voxel.sum_m += place_m.cast<double>();
      ++voxel.count;
      if (std::exchange(voxel.last_turn, &turn) != &turn) ++voxel.turn_count;
    }
  }
  std::erase_if(voxels, [&](const auto& entry) {
    return static_cast<double>(entry.second.turn_count) < share * static_cast<double>(turns.size());
  });
  return voxels;
}

}  // namespace lookout
