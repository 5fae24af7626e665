#include "capture/cloud_files.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "base/input_file.hpp"

namespace lookout {
namespace {

constexpr const char* kNotACloud = "is not a cloud of four float32 (x, y, z, intensity) a point";

std::size_t CountPoints(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) ThrowCannotRead(file, error);
  if (bytes % sizeof(Point) != 0) {
    throw InputError(fmt::format("{} {}: its {} bytes are no multiple of {}", file.string(), kNotACloud,
                                 bytes, sizeof(Point)));
  }
  const std::uintmax_t points = bytes / sizeof(Point);
  if (points > kMaxCloudPoints) {
    throw InputError(
        fmt::format("{} has {} points, and the limit is {}", file.string(), points, kMaxCloudPoints));
  }
  return points;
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
                    file.string(), kNotACloud, 100 * absurd / sampled));
  }
}

}  // namespace

bool IsCloudFileName(const std::filesystem::path& path) {
  return strcasecmp(path.extension().c_str(), ".bin") == 0;
}

std::vector<std::filesystem::path> ListCloudFiles(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (IsCloudFileName(entry) && !entry.path().filename().string().starts_with('.')) files.push_back(entry);
  }
  if (error) ThrowCannotRead(folder, error);
  if (files.empty()) {
    throw InputError(
        fmt::format("{} holds no .bin clouds (folders inside it are not searched)", folder.string()));
  }
  std::ranges::sort(files);
  return files;
}

CloudFiles::CloudFiles(std::vector<std::filesystem::path> files) : files_(std::move(files)) {
  std::size_t most_points = 1;
  for (const auto& file : files_) most_points = std::max(most_points, CountPoints(file));
  buffer_.resize(most_points);
}

std::optional<Input> CloudFiles::Next() {
  if (next_ == files_.size()) return std::nullopt;
  const std::filesystem::path& path = files_[next_];
  const std::size_t count = CountPoints(path);
  const InputFile file = OpenInputFile(path);
  if (count > buffer_.size() || std::fread(buffer_.data(), sizeof(Point), count, file.get()) != count) {
    throw InputError(fmt::format("cannot read all of {}; is it still being written?", path.string()));
  }
  const std::span points(buffer_.data(), count);
  CheckLayout(path, points);
  return Cloud{.points = points, .time = Instant(kCloudPeriod * next_++)};
}

double CloudFiles::FractionRead() const {
  return static_cast<double>(next_) / static_cast<double>(files_.size());
}

}  // namespace lookout
