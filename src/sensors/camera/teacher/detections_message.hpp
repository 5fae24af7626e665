#pragma once

#include <optional>
#include <span>

#include "core/perception/image_boxes.hpp"
#include "lookout/v1/detections.pb.h"
#include "sensors/camera/video/camera_options.hpp"

namespace lookout {

// Nothing unless it names one of `cameras` and the size of its pictures. The boxes are not checked.
std::optional<ImageBoxes> ToBoxes(const v1::Detections& message, std::span<const CameraOptions> cameras,
                                  Instant arrival);

v1::Detections ToMessage(const ImageBoxes& found);

}  // namespace lookout
