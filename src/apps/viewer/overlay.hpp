#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/camera/camera_model.hpp"

// What is drawn on a camera's picture. The page reads these structs as they lie in memory.
namespace lookout {

namespace v1 {
class Snapshot;
}

// A return in the vehicle frame.
struct ShownPoint {
  std::int16_t x_cm;
  std::int16_t y_cm;
  std::int16_t z_cm;
  std::uint8_t intensity;
  std::uint8_t label_and_shade;  // A PointLabel in the low two bits. The rest tell clusters apart; 0 is none.
};

struct Dot {
  std::uint16_t x_px;
  std::uint16_t y_px;
  std::uint32_t point;
};

// A piece of an edge of a track's box.
struct Stroke {
  std::uint16_t from_x_px;
  std::uint16_t from_y_px;
  std::uint16_t to_x_px;
  std::uint16_t to_y_px;
  std::uint32_t track;  // Its place in the snapshot.
};

std::vector<Dot> DotsOf(std::span<const ShownPoint> points, const CameraModel& camera);

// Of the tracks that move or have a kind.
std::vector<Stroke> StrokesOf(const v1::Snapshot& snapshot, const CameraModel& camera);

}  // namespace lookout
