#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/classification/classifier.hpp"
#include "core/motion/ego_motion.hpp"
#include "core/perception/learning_update.hpp"
#include "core/rays/lidar_decoder.hpp"
#include "core/segmentation/segmenter.hpp"
#include "core/tracking/association_method.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

struct LidarOptions {
  DecoderOptions decoder;
  SegmenterOptions segmenter;

  // The azimuths that it is set to send, as it counts them: clockwise from its x.
  Arc field_of_view{0, kFullTurn<float>};

  bool has_noise = true;  // As every real one has. Only then is a turn that repeats taken for frozen.
};

struct PerceptionOptions {
  std::vector<LidarOptions> lidars{1};
  std::size_t camera_count = 0;
  std::vector<Zone> zones;
  bool starts_clear = false;  // What the lidars cannot see is vouched for at the start.
  float step_m = 0.08F;       // The highest that the vehicle can drive over, up or down.
  MotionSource motion_source = MotionSource::kLidar;
  AssociationMethod association = kDefaultAssociation;
  Duration snapshot_period = std::chrono::milliseconds(20);
  std::shared_ptr<const Model> model;  // Null for the built-in one.
  LearningStatus learning{};           // What snapshots say until the first LearningUpdate.
  bool learns = false;                 // The observer is given what a Learner needs.
};

}  // namespace lookout
