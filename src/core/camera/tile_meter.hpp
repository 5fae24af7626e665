#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/camera/image.hpp"

namespace lookout {

// The paper's strip is this wide.
constexpr int kTileSidePx = 40;

// Where tiles begin and end along each axis.
struct TileGrid {
  std::vector<int> column_edges_px;
  std::vector<int> row_edges_px;

  // Covers an image with tiles of kTileSidePx or a little more. One that is smaller than a tile gets none.
  static TileGrid Covering(int width_px, int height_px);

  // The same columns, each from the image's top to its bottom.
  static TileGrid Strips(int width_px, int height_px);

  [[nodiscard]] bool Fits(const GreyImage& image) const {
    return image.width_px == column_edges_px.back() && image.height_px == row_edges_px.back();
  }

  [[nodiscard]] std::size_t columns() const { return column_edges_px.size() - 1; }
  [[nodiscard]] std::size_t rows() const { return row_edges_px.size() - 1; }
  [[nodiscard]] std::size_t size() const { return columns() * rows(); }
};

// A slope is the length of the 3 x 3 Sobel gradient, rounded and clipped to 255.
struct TileLook {
  float entropy_bits = 0;  // Of the slopes' histogram.
  float mean_slope = 0;
  float edge_slope = 0;  // The steepest fiftieth of them reach this: an edge across the tile has more.
  float brightness = 0;  // The mean grey level,
  float spread = 0;      // and the standard deviation.
};

// Measures all tiles in one pass. The filter reaches across the tiles' edges, and is mirrored at the image's.
class TileMeter {
 public:
  // Row by row. The grid lies within the image. The result lasts until the next call.
  std::span<const TileLook> Measure(const GreyImage& image, const TileGrid& grid);

  // Of one row of tiles, by the image's columns. Each has room for a whole vector past its end.
  struct Buffers {
    std::vector<std::int16_t> smoothed, differences, levels;
    std::vector<std::int32_t> sums, sums_of_squares;
    std::vector<std::uint8_t> slopes;
  };

 private:
  Buffers buffers_;
  std::vector<TileLook> looks_;
};

}  // namespace lookout
