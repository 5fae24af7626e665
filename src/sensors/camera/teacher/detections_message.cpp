#include "sensors/camera/teacher/detections_message.hpp"

#include <algorithm>

#include "io/wire/odometry_message.hpp"
#include "sensors/camera/video/frame_judge.hpp"

namespace lookout {

std::optional<ImageBoxes> ToBoxes(const v1::Detections& message, std::span<const CameraOptions> cameras,
                                  Instant arrival) {
  if (message.camera() >= cameras.size() || std::max(message.width(), message.height()) > kMaxImageSidePx)
    return std::nullopt;
  const CameraOptions& camera = cameras[message.camera()];
  if (!FitsSize(camera.intrinsics, message.width(), message.height())) return std::nullopt;

  const Instant captured(std::clamp(Duration(message.monotonic_ns()), -kFarthestStamp, kFarthestStamp));
  ImageBoxes found{message.camera(), captured, arrival, camera.intrinsics, camera.mount};
  found.intrinsics.width_px = message.width();
  found.intrinsics.height_px = message.height();
  for (const v1::Detections::Box& box : message.boxes()) {
    if (found.boxes.size() == ImageBoxes::kMost) break;
    found.boxes.push_back(
        {{Eigen::Vector2f(box.left(), box.top()), Eigen::Vector2f(box.right(), box.bottom())},
         v1::Detections::Label_IsValid(box.label()) ? static_cast<BoxLabel>(box.label()) : BoxLabel::kOther,
         box.probability()});
  }
  return found;
}

v1::Detections ToMessage(const ImageBoxes& found) {
  v1::Detections message;
  message.set_camera(found.camera);
  message.set_monotonic_ns(found.captured.time_since_epoch().count());
  message.set_width(found.intrinsics.width_px);
  message.set_height(found.intrinsics.height_px);
  for (const ImageBox& box : found.boxes) {
    v1::Detections::Box& added = *message.add_boxes();
    added.set_left(box.bounds_px.min().x());
    added.set_top(box.bounds_px.min().y());
    added.set_right(box.bounds_px.max().x());
    added.set_bottom(box.bounds_px.max().y());
    added.set_label(static_cast<v1::Detections::Label>(box.label));
    added.set_probability(box.probability);
  }
  return message;
}

}  // namespace lookout
