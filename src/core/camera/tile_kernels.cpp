#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/camera/tile_meter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/camera/tile_kernels.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kMostLanes = 16;
constexpr int kBins = 256;

// The vertical half of both Sobel filters. Column x lands at x + 1, between mirrored ends.
void FilterDown(const GreyImage& image, int y, TileMeter::Buffers& buffers) {
  const hn::CappedTag<std::int16_t, kMostLanes> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int width = image.width_px;
  const auto row = [&](int index) { return &image.pixels[static_cast<std::size_t>(index) * width]; };
  const std::uint8_t* above = row(std::abs(y - 1));
  const std::uint8_t* middle = row(y);
  const std::uint8_t* below = row(y + 1 < image.height_px ? y + 1 : y - 1);
  std::int16_t* smoothed = buffers.smoothed.data();
  std::int16_t* differences = buffers.differences.data();
  std::int16_t* levels = buffers.levels.data();
  for (int next = 0; next < width; next += lanes) {
    const int x = std::min(next, width - lanes);
    const auto up = hn::PromoteTo(d, hn::LoadU(bytes, above + x));
    const auto level = hn::PromoteTo(d, hn::LoadU(bytes, middle + x));
    const auto down = hn::PromoteTo(d, hn::LoadU(bytes, below + x));
    hn::StoreU(hn::Add(hn::Add(up, down), hn::Add(level, level)), d, smoothed + x + 1);
    hn::StoreU(hn::Sub(down, up), d, differences + x + 1);
    hn::StoreU(level, d, levels + x);
  }
  for (std::int16_t* filtered : {smoothed, differences}) {
    filtered[0] = filtered[2];
    filtered[width + 1] = filtered[width - 1];
  }
}

void FilterAcross(int width, TileMeter::Buffers& buffers, std::uint8_t* slopes) {
  const hn::CappedTag<std::int32_t, kMostLanes> d;
  const hn::Rebind<std::int16_t, decltype(d)> shorts;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const hn::Rebind<float, decltype(d)> floats;
  const std::int16_t* smoothed = buffers.smoothed.data();
  const std::int16_t* differences = buffers.differences.data();
  const std::int16_t* levels = buffers.levels.data();
  std::int32_t* sums = buffers.sums.data();
  std::int32_t* squares = buffers.sums_of_squares.data();
  for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
    const auto across = hn::Sub(hn::LoadU(shorts, smoothed + x + 2), hn::LoadU(shorts, smoothed + x));
    const auto middle = hn::LoadU(shorts, differences + x + 1);
    const auto down =
        hn::Add(hn::Add(hn::LoadU(shorts, differences + x), hn::LoadU(shorts, differences + x + 2)),
                hn::Add(middle, middle));
    const auto gx = hn::ConvertTo(floats, hn::PromoteTo(d, across));
    const auto gy = hn::ConvertTo(floats, hn::PromoteTo(d, down));
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::Sqrt(hn::MulAdd(gx, gx, hn::Mul(gy, gy))))), bytes,
               slopes + x);

    const auto level = hn::PromoteTo(d, hn::LoadU(shorts, levels + x));
    hn::StoreU(hn::Add(hn::LoadU(d, sums + x), level), d, sums + x);
    hn::StoreU(hn::Add(hn::LoadU(d, squares + x), hn::Mul(level, level)), d, squares + x);
  }
}

TileLook LookOfSlopes(const std::uint8_t* slopes, std::size_t stride, int width, int height) {
  // Neighbours often share a bin, and would wait for each other in a single histogram.
  constexpr int kWays = 4;
  std::array<std::array<std::int32_t, kBins>, kWays> counts{};
  for (int y = 0; y < height; ++y, slopes += stride) {
    int x = 0;
    for (; x + kWays <= width; x += kWays) {
      for (int way = 0; way < kWays; ++way) ++counts[way][slopes[x + way]];
    }
    for (; x < width; ++x) ++counts[0][slopes[x]];
  }

  const hn::CappedTag<std::int32_t, kMostLanes> d;
  const hn::Rebind<float, decltype(d)> floats;
  auto weighted_logs = hn::Zero(floats);
  auto slope_sum = hn::Zero(floats);
  for (std::size_t bin = 0; bin < kBins; bin += hn::Lanes(d)) {
    auto total = hn::Zero(d);
    for (const auto& way : counts) total = hn::Add(total, hn::LoadU(d, &way[bin]));
    hn::StoreU(total, d, &counts[0][bin]);
    if (hn::AllTrue(d, hn::Eq(total, hn::Zero(d)))) continue;
    const auto count = hn::ConvertTo(floats, total);
    weighted_logs = hn::MulAdd(count, hn::Log2(floats, hn::Max(count, hn::Set(floats, 1))), weighted_logs);
    slope_sum = hn::MulAdd(count, hn::Iota(floats, static_cast<float>(bin)), slope_sum);
  }
  int edge_slope = kBins;
  for (int wanted = width * height / 50; wanted > 0;) wanted -= counts[0][--edge_slope];
  const auto area = static_cast<float>(width * height);
  return {.entropy_bits =
              std::max(0.0F, std::log2(area) - hn::GetLane(hn::SumOfLanes(floats, weighted_logs)) / area),
          .mean_slope = hn::GetLane(hn::SumOfLanes(floats, slope_sum)) / area,
          .edge_slope = static_cast<float>(edge_slope)};
}

void MeasureTilesKernel(const GreyImage& image, const TileGrid& grid, TileMeter::Buffers& buffers,
                        std::vector<TileLook>& looks) {
  const std::size_t stride = image.width_px + 2 * kMostLanes;
  for (auto* buffer : {&buffers.smoothed, &buffers.differences, &buffers.levels}) buffer->resize(stride);
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const int height = grid.row_edges_px[row + 1] - grid.row_edges_px[row];
    buffers.slopes.resize(std::max(buffers.slopes.size(), stride * height));
    buffers.sums.assign(stride, 0);
    buffers.sums_of_squares.assign(stride, 0);
    for (int y = 0; y < height; ++y) {
      FilterDown(image, grid.row_edges_px[row] + y, buffers);
      FilterAcross(image.width_px, buffers, &buffers.slopes[stride * y]);
    }
    for (std::size_t column = 0; column < grid.columns(); ++column) {
      const int left = grid.column_edges_px[column];
      const int width = grid.column_edges_px[column + 1] - left;
      const auto mean = [&](const std::vector<std::int32_t>& sums) {
        return static_cast<double>(std::accumulate(&sums[left], &sums[left + width], std::int64_t{0})) /
               (width * height);
      };
      TileLook& look = looks.emplace_back(LookOfSlopes(&buffers.slopes[left], stride, width, height));
      const double brightness = mean(buffers.sums);
      look.brightness = static_cast<float>(brightness);
      look.spread = static_cast<float>(
          std::sqrt(std::max(0.0, mean(buffers.sums_of_squares) - brightness * brightness)));
    }
  }
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(MeasureTilesKernel);

TileGrid TileGrid::Covering(int width_px, int height_px) {
  const auto edges = [](int side_px) {
    const int count = side_px / kTileSidePx;
    std::vector<int> edges_px(count + 1);
    for (int i = 1; i <= count; ++i) edges_px[i] = i * side_px / count;
    return edges_px;
  };
  return {edges(width_px), edges(height_px)};
}

TileGrid TileGrid::Strips(int width_px, int height_px) {
  TileGrid grid = Covering(width_px, height_px);
  if (grid.rows() > 0) grid.row_edges_px = {0, height_px};
  return grid;
}

std::span<const TileLook> TileMeter::Measure(const GreyImage& image, const TileGrid& grid) {
  looks_.clear();
  if (grid.size() > 0) HWY_DYNAMIC_DISPATCH(MeasureTilesKernel)(image, grid, buffers_, looks_);
  return looks_;
}

}  // namespace lookout
#endif
