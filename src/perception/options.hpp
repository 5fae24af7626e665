#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/time.hpp"
#include "classification/classifier.hpp"
#include "lidar/packet_decoder.hpp"
#include "segmentation/segmenter.hpp"

namespace lookout {

struct LidarOptions {
  DecoderOptions decoder;
  SegmenterOptions segmenter;
};

enum class MotionSource : std::uint8_t { kFixed };

struct PerceptionOptions {
  std::vector<LidarOptions> lidars{1};
  MotionSource motion_source = MotionSource::kFixed;
  Duration snapshot_period = std::chrono::milliseconds(20);
  std::shared_ptr<const Model> model;  // Null for the built-in one.
};

}  // namespace lookout
