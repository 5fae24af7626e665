#pragma once

#include <cstddef>
#include <span>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"
#include "core/perception/health.hpp"

namespace lookout {

// Whatever reached a lidar's port.
struct Datagram {
  std::size_t lidar = 0;
  std::span<const std::byte> payload;
  Instant arrival;
  HostDrops drops;  // Before this one.
  Strangers strangers{};
};

// A whole turn from a file, in its lidar's frame.
struct Cloud {
  std::span<const Point> points;
  Instant time;
  std::size_t lidar = 0;
};

// Somebody has looked, and what the lidars cannot see around the vehicle is empty.
struct Confirmation {
  Instant time;
};

// What `Perception::SaveMap` gave in another run, at the point where this run's input begins.
struct SavedMap {
  std::span<const std::byte> bytes;
};

// What became of one frame of a camera, or of one try at getting any.
struct CameraReport {
  std::size_t camera = 0;
  CameraState state = CameraState::kOk;
  Instant captured{};
  Instant arrival{};
  SmokeView view{};
  bool may_pause = false;  // It is of a data set in which only some scans have an image.
};

}  // namespace lookout
