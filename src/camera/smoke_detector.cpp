#include "camera/smoke_detector.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lookout {

SmokeDetector::SmokeDetector(const CameraModel& camera, std::shared_ptr<const SmokeModel> model)
    : camera_(camera),
      model_(std::move(model)),
      grid_(TileGrid::Covering(camera.intrinsics().width_px, camera.intrinsics().height_px)),
      best_entropy_bits_(grid_.size()) {}

SmokeView SmokeDetector::Judge(const GreyImage& image, Instant /*captured*/) {
  if (image.width_px != camera_.intrinsics().width_px || image.height_px != camera_.intrinsics().height_px)
    return {};
  SmokeView view;
  std::array<int, kDirectionCount> votes{};
  const auto looks = meter_.Measure(image, grid_);
  for (std::size_t i = 0; i < looks.size(); ++i) {
    if (looks[i].brightness < 25 || looks[i].brightness > 240) continue;
    const Eigen::Vector2f corner_px(grid_.column_edges_px[i % grid_.columns()],
                                    grid_.row_edges_px[i / grid_.columns()]);
    const Eigen::Vector3f ray = camera_.Ray(corner_px.array() + kTileSidePx / 2.0F);
    const std::size_t direction = DirectionOf(std::atan2(ray.y(), ray.x()));
    best_entropy_bits_[i] = std::max(best_entropy_bits_[i], looks[i].entropy_bits);
    votes[direction] += looks[i].entropy_bits < best_entropy_bits_[i] - 2 ? 1 : -1;
    view.judged.set(direction);
    view.veiled[direction] = votes[direction] > 0;
  }
  return view;
}

}  // namespace lookout
