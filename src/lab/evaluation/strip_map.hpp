#pragma once

#include <algorithm>
#include <optional>

#include "core/camera/camera_model.hpp"
#include "core/camera/tile_meter.hpp"
#include "core/geometry/directions.hpp"

namespace lookout {

// The paper's rule: a scan is affected by smoke if more than a tenth of its points are smoke.
constexpr bool IsOverATenth(int part, int whole) { return 10 * part > whole; }

// The paper's scan is what a 2D laser sees in one strip of the image. Here it is what one turn sees there.
class StripMap {
 public:
  StripMap(const CameraModel& camera, const Mount& lidar)
      : camera_(camera),
        grid_(TileGrid::Strips(camera.intrinsics().width_px, camera.intrinsics().height_px)),
        to_vehicle_(Eigen::Translation3f(lidar.position_m) * lidar.Rotation()) {}

  [[nodiscard]] std::size_t size() const { return grid_.size(); }

  // Of a place in the lidar's frame. Nothing if it is out of the picture.
  [[nodiscard]] std::optional<std::size_t> StripOf(const Eigen::Vector3f& place_m) const {
    const auto pixel_px = camera_.Project(to_vehicle_ * place_m);
    if (!pixel_px || size() == 0) return std::nullopt;
    const auto& edges_px = grid_.column_edges_px;
    return std::upper_bound(edges_px.begin() + 1, edges_px.end() - 1, pixel_px->x() + 0.5F) -
           edges_px.begin() - 1;
  }

  // Of the strip's middle.
  [[nodiscard]] std::size_t Direction(std::size_t strip) const {
    const Eigen::Vector2i corners_px(grid_.column_edges_px[strip] + grid_.column_edges_px[strip + 1],
                                     grid_.row_edges_px.back());
    const Eigen::Vector3f ray = camera_.Ray(corners_px.cast<float>() / 2);
    return DirectionOf(std::atan2(ray.y(), ray.x()));
  }

 private:
  CameraModel camera_;
  TileGrid grid_;
  Eigen::Affine3f to_vehicle_;
};

}  // namespace lookout
