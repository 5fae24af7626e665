#pragma once

#include <vector>

#include "core/camera/smoke_model.hpp"

namespace lookout {

// The detector of the paper that docs/smoke-camera.md describes, kept to compare with. It judges the
// upright strip of the image in which a 2D laser's scan falls. With a 3D lidar, every strip holds such a
// scan.
class StripDetector {
 public:
  // The model must outlive it.
  StripDetector(int width_px, int height_px, const SmokeModel& model)
      : model_(model), watcher_(TileGrid::Strips(width_px, height_px)) {}

  // Whether each strip, from the left, shows smoke.
  std::vector<bool> Judge(const GreyImage& image, Instant captured) {
    std::vector<bool> is_smoke;
    for (const TileChange& strip : watcher_.Watch(image, captured)) {
      is_smoke.push_back(model_.strips.IsSmoke(strip.AsStrip()));
    }
    return is_smoke;
  }

 private:
  const SmokeModel& model_;
  TileWatcher watcher_;
};

}  // namespace lookout
