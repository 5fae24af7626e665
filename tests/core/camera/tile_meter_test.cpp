#include "core/camera/tile_meter.hpp"

#include <map>

#include "core/camera/painting.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

int SlopeByDefinition(const GreyImage& image, int x, int y) {
  const auto mirrored = [](int index, int size) { return size - 1 - std::abs(size - 1 - std::abs(index)); };
  int across = 0;
  int down = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int level =
          image.pixels[mirrored(y + dy, image.height_px) * image.width_px + mirrored(x + dx, image.width_px)];
      across += dx * (2 - std::abs(dy)) * level;
      down += dy * (2 - std::abs(dx)) * level;
    }
  }
  return std::min(255, static_cast<int>(std::lround(std::hypot(across, down))));
}

void ExpectLookByDefinition(const GreyImage& image, const TileGrid& grid, std::size_t tile,
                            const TileLook& look) {
  const std::size_t row = tile / grid.columns();
  const std::size_t column = tile % grid.columns();
  std::vector<int> slopes;
  std::map<int, double> counts;
  double sum = 0;
  double squares = 0;
  for (int y = grid.row_edges_px[row]; y < grid.row_edges_px[row + 1]; ++y) {
    for (int x = grid.column_edges_px[column]; x < grid.column_edges_px[column + 1]; ++x) {
      ++counts[slopes.emplace_back(SlopeByDefinition(image, x, y))];
      const double level = image.pixels[y * image.width_px + x];
      sum += level;
      squares += level * level;
    }
  }
  const auto area = static_cast<double>(slopes.size());
  double entropy_bits = 0;
  double mean_slope = 0;
  for (const auto& [slope, count] : counts) {
    entropy_bits -= count / area * std::log2(count / area);
    mean_slope += slope * count / area;
  }
  std::ranges::sort(slopes, std::greater());
  RC_ASSERT(std::abs(look.entropy_bits - entropy_bits) < 1e-3);
  RC_ASSERT(std::abs(look.mean_slope - mean_slope) < 1e-3);
  RC_ASSERT(static_cast<int>(look.edge_slope) == slopes[slopes.size() / 50 - 1]);
  RC_ASSERT(std::abs(look.brightness - sum / area) < 1e-3);
  RC_ASSERT(std::abs(look.spread - std::sqrt(squares / area - sum * sum / area / area)) < 1e-3);
}

TEST(TileMeter, AgreesWithTheDefinitionsAtAnySize) {
  TileMeter meter;
  ExpectProperty(
      [&] {
        const int width_px = *rc::gen::inRange(40, 170);
        const int height_px = *rc::gen::inRange(40, 100);
        const auto contrast = static_cast<float>(*rc::gen::inRange(0, 200));
        const GreyImage image =
            Paint(width_px, height_px, [&](int x, int y) { return 128 + contrast * Speckle(x, y); });
        const TileGrid grid =
            (*rc::gen::arbitrary<bool>() ? TileGrid::Covering : TileGrid::Strips)(width_px, height_px);
        const auto looks = meter.Measure(image, grid);
        RC_ASSERT(looks.size() == grid.size());
        for (std::size_t i = 0; i < looks.size(); ++i) ExpectLookByDefinition(image, grid, i, looks[i]);
      },
      30);
}

TEST(TileMeter, AnImageSmallerThanATileHasNone) {
  const auto grey = [](int, int) { return 9.0F; };
  EXPECT_TRUE(TileMeter().Measure(Paint(39, 100, grey), TileGrid::Covering(39, 100)).empty());
  EXPECT_TRUE(TileMeter().Measure(Paint(100, 1, grey), TileGrid::Strips(100, 1)).empty());
}

}  // namespace
}  // namespace lookout
