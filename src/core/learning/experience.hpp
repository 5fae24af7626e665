#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/classification/features.hpp"

// What the scan path tells a Learner.
namespace lookout {

// One clean look at a track.
struct Observation {
  std::uint64_t track = 0;
  Instant time{};
  Features features{};

  Eigen::Vector2d position_m = Eigen::Vector2d::Zero();  // Over ground.
  std::uint32_t reset_count = 0;                         // Positions compare only while this is the same.
  float speed_mps = 0;                                   // Zero unless it is proven to move.
  bool has_travelled = false;
  bool has_company = false;
};

// What a teacher made of a track in one image. Unknown stands for one that was in plain view and not
// detected.
struct TeacherLabel {
  std::uint64_t track = 0;
  Instant time{};
  Kind kind = Kind::kUnknown;
  float probability = 0;
};

}  // namespace lookout
