#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/camera/camera_model.hpp"
#include "core/camera/smoke_model.hpp"
#include "core/camera/smoke_view.hpp"
#include "core/camera/tile_memory.hpp"

namespace lookout {

// Says in which directions one camera sees smoke. It allocates nothing after its first image.
class SmokeDetector {
 public:
  // With no model, the built-in one.
  SmokeDetector(const CameraModel& camera, std::shared_ptr<const SmokeModel> model);

  // Images come in turn. One of another size than the camera's is not judged.
  SmokeView Judge(const GreyImage& image, Instant captured);

 private:
  // A tile may span several directions, so each upright slice of it votes in its own.
  static constexpr int kSlices = 8;

  struct Tile {
    std::array<std::uint8_t, kSlices> directions{};
    TileMemory memory;
  };

  std::shared_ptr<const SmokeModel> model_;
  TileWatcher watcher_;
  std::vector<Tile> tiles_;
  Directions veiled_;  // In the last image.
};

}  // namespace lookout
