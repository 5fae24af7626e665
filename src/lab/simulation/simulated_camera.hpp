#pragma once

#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/camera/image.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

struct SimulatedImage {
  GreyImage image;
  std::vector<float> transmittance;  // For each pixel, the share of its light that the air let through.
};

// A scene's camera, with a global shutter. The same scene and time give the same picture.
class SimulatedCamera {
 public:
  // Throws InputError if the scene has no camera.
  explicit SimulatedCamera(const Scene& scene);
  SimulatedCamera(SimulatedCamera&&) noexcept;
  SimulatedCamera& operator=(SimulatedCamera&&) noexcept;
  ~SimulatedCamera();

  // Valid until the next call. The scene's time 0 is Instant{}.
  const SimulatedImage& Render(Instant time);

  [[nodiscard]] const SceneCamera& settings() const;

 private:
  class Renderer;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace lookout
