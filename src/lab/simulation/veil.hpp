#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/camera/camera_model.hpp"
#include "lab/simulation/air_field.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

// What the air lays over a picture. Plumes are smooth, so they are traced on a coarse grid of pixels; each
// ray is kept in slices, so that the outline of what stands in a plume is still sharp.
class Veil {
 public:
  struct Cover {
    float transmittance = 1;
    float glow = 0;  // The brightness that the air adds.
  };

  // `lens` gives rays along the camera's own axes.
  explicit Veil(const CameraModel& lens);

  void Trace(const AirField& air, const SensorPose& camera);

  // Over a pixel that shows something that far away.
  [[nodiscard]] Cover At(int x_px, int y_px, float range_m) const;

 private:
  static constexpr int kSlices = 24;

  // One plume, cut at even distances from the camera.
  struct Volume {
    float near_m = 0;
    float slice_m = 0;
    std::vector<Eigen::Array2f> covers;  // Opacity and glow, for each ray up to each of kSlices + 1 cuts.
  };

  int cell_px_;
  int columns_;
  std::vector<Eigen::Vector3f> directions_;
  std::vector<Volume> volumes_;  // The farthest first.
  float haze_per_m_ = 0;
};

}  // namespace lookout
