#pragma once

#include <memory>
#include <vector>

#include "base/time.hpp"
#include "camera/camera_model.hpp"
#include "camera/smoke_model.hpp"
#include "camera/smoke_view.hpp"
#include "camera/tile_meter.hpp"

namespace lookout {

// Says in which directions one camera sees smoke. It allocates nothing after its first image.
class SmokeDetector {
 public:
  // With no model, the built-in one.
  SmokeDetector(const CameraModel& camera, std::shared_ptr<const SmokeModel> model);

  // Images come in turn. One of another size than the camera's is not judged.
  SmokeView Judge(const GreyImage& image, Instant captured);

 private:
  CameraModel camera_;
  std::shared_ptr<const SmokeModel> model_;
  TileGrid grid_;
  TileMeter meter_;
  std::vector<float> best_entropy_bits_;
};

}  // namespace lookout
