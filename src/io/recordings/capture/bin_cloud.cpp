#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "core/base/input_error.hpp"
#include "io/host/input_file.hpp"
#include "io/recordings/capture/cloud_formats.hpp"

namespace lookout {
namespace {

bool HasRingColumn(const std::filesystem::path& file) { return file.stem().extension() == ".pcd"; }

std::size_t RowBytes(const std::filesystem::path& file) {
  return sizeof(Point) + (HasRingColumn(file) ? sizeof(float) : 0);
}

const char* NotACloud(const std::filesystem::path& file) {
  return HasRingColumn(file) ? "is not a cloud of five float32 (x, y, z, intensity, ring) a point"
                             : "is not a cloud of four float32 (x, y, z, intensity) a point";
}

// Rows of three or five floats put coordinates where the intensity should be; doubles and text give
// magnitudes that no lidar measures.
bool IsAbsurd(const Point& point) {
  const float reach_m = std::max({std::abs(point.x_m), std::abs(point.y_m), std::abs(point.z_m)});
  return IsReturn(point) && (reach_m < 1e-3F || reach_m > 1e4F || point.intensity < -1);
}

void CheckLayout(const std::filesystem::path& file, std::span<const Point> points) {
  // A prime, so that the sample keeps step with no row length.
  constexpr std::uint64_t kStride = 2'654'435'761;
  constexpr std::size_t kStrays = 8;
  const std::size_t sampled = std::min<std::size_t>(points.size(), 256);
  std::size_t absurd = 0;
  for (std::size_t i = 0; i < sampled; ++i) absurd += IsAbsurd(points[i * kStride % points.size()]) ? 1 : 0;
  if (absurd > kStrays + sampled / 16) {
    throw InputError(
        fmt::format("{} {}: read as such, {} % of its points have an impossible range or intensity",
                    file.string(), NotACloud(file), 100 * absurd / sampled));
  }
}

}  // namespace

std::size_t CountBinPoints(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) ThrowCannotRead(file, error);
  if (bytes % RowBytes(file) != 0) {
    throw InputError(fmt::format("{} {}: its {} bytes are no multiple of {}", file.string(), NotACloud(file),
                                 bytes, RowBytes(file)));
  }
  const std::uintmax_t points = bytes / RowBytes(file);
  if (points > kMaxCloudPoints) {
    throw InputError(
        fmt::format("{} has {} points, and the limit is {}", file.string(), points, kMaxCloudPoints));
  }
  return points;
}

void ReadBinCloud(const std::filesystem::path& file, std::vector<Point>& points) {
  const std::size_t count = CountBinPoints(file);
  const std::size_t row_bytes = RowBytes(file);
  points.resize(count * row_bytes / sizeof(Point) + 1);
  auto* const rows = reinterpret_cast<std::byte*>(points.data());
  if (std::fread(rows, row_bytes, count, OpenInputFile(file).get()) != count) {
    throw InputError(fmt::format("cannot read all of {}; is it still being written?", file.string()));
  }
  if (row_bytes != sizeof(Point)) {
    for (std::size_t i = 0; i < count; ++i) {
      std::memmove(rows + i * sizeof(Point), rows + i * row_bytes, sizeof(Point));
    }
  }
  points.resize(count);
  CheckLayout(file, points);
}

}  // namespace lookout
