#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/camera/tile_meter.hpp"

namespace lookout {

using StripFeatures = Eigen::Array2f;  // The paper's: entropy, and how fast it changes.
using TileFeatures = Eigen::Array4f;   // Those, contrast and sharpness.

// One tile in two images in a row.
struct TileChange {
  TileLook before;
  TileLook now;
  float elapsed_s = 0;  // 0 if the image follows on nothing; `before` is then `now`.

  [[nodiscard]] StripFeatures AsStrip() const;
  [[nodiscard]] TileFeatures AsTile() const;
};

// Neither lost in darkness nor washed out by glare.
bool IsWellLit(const TileLook& look);

// Has more to show than a blank wall, a clear sky or a sensor's noise.
bool HasTexture(const TileLook& look);

// Follows the tiles of one camera from image to image.
class TileWatcher {
 public:
  explicit TileWatcher(TileGrid grid);

  // Row by row; none if the image is not of the grid's size. The result lasts until the next call.
  std::span<const TileChange> Watch(const GreyImage& image, Instant captured);

  [[nodiscard]] const TileGrid& grid() const { return grid_; }

 private:
  TileGrid grid_;
  TileMeter meter_;
  std::vector<TileChange> changes_;
  Instant last_captured_ = Instant::max();
};

}  // namespace lookout
