#include <array>
#include <cmath>
#include <optional>

#include "lab/baselines/groups.hpp"
#include "lab/baselines/polar.hpp"

namespace lookout::baselines {
namespace {

constexpr std::size_t kColumns = 870;
constexpr float kColumnRad = kFullTurn<float> / kColumns;

// By kColumns x ring + column.
struct RangeImage {
  RangeImage(const Points& points, const Lidar& lidar)
      : nearest(lidar.beams.elevations_rad.size() * kColumns) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      auto& held =
          nearest[pixels.emplace_back(RingOf(points[i], lidar) * kColumns + ColumnOf(points[i], kColumns))];
      if (!held || points[i].squaredNorm() < points[*held].squaredNorm()) held = i;
    }
  }

  // Rings that are told by elevation leave holes that a sensor's own image would not have, so the next pixel
  // up or down is the first with a return within three rings. It may lie outside the image.
  [[nodiscard]] std::size_t Next(std::size_t pixel, int direction) const {
    for (int rings = 1; rings <= 3; ++rings) {
      pixel += direction * kColumns;
      if (pixel >= nearest.size() || nearest[pixel]) break;
    }
    return pixel;
  }

  std::vector<std::optional<std::size_t>> nearest;  // The point that stands for a pixel.
  std::vector<std::size_t> pixels;                  // Of each point.
};

std::size_t Beside(std::size_t pixel, std::size_t columns_on) {
  return pixel / kColumns * kColumns + (pixel + columns_on) % kColumns;
}

// From each pixel to the next one up that has a return, smoothed by Savitzky and Golay's filter. NaN where
// there is no return.
std::vector<float> SlopesRad(const RangeImage& image, const Points& points) {
  constexpr std::array<float, 7> kWeights{-2, 3, 6, 7, 6, 3, -2};
  constexpr float kWeightSum = 21;
  std::vector<float> smooth_rad(image.nearest.size(), NAN);
  std::vector<std::size_t> filled;
  std::vector<float> raw_rad;
  for (std::size_t column = 0; column < kColumns; ++column) {
    filled.clear();
    raw_rad.clear();
    const Eigen::Vector3f* below = nullptr;
    for (std::size_t pixel = column; pixel < image.nearest.size(); pixel += kColumns) {
      const auto index = image.nearest[pixel];
      if (!index) continue;
      const Eigen::Vector3f& point = points[*index];
      if (below != nullptr) {
        raw_rad.push_back(std::atan2(std::abs(point.z() - below->z()),
                                     std::abs(point.head<2>().norm() - below->head<2>().norm())));
      }
      below = &point;
      filled.push_back(pixel);
    }
    if (raw_rad.empty()) continue;
    for (int row = 0; row < std::ssize(filled); ++row) {
      float sum_rad = 0;
      for (int tap = 0; tap < std::ssize(kWeights); ++tap) {
        sum_rad +=
            kWeights[tap] * raw_rad[std::clamp<std::ptrdiff_t>(row + tap - 3, 0, std::ssize(raw_rad) - 1)];
      }
      smooth_rad[filled[row]] = sum_rad / kWeightSum;
    }
  }
  return smooth_rad;
}

bool IsOneSurface(const Eigen::Vector3f& a, const Eigen::Vector3f& b, float between_rad) {
  const float far_m = std::max(a.norm(), b.norm());
  const float near_m = std::min(a.norm(), b.norm());
  return std::atan2(near_m * std::sin(between_rad), far_m - near_m * std::cos(between_rad)) > Radians(10.0F);
}

}  // namespace

Points RemoveBySlopeImage(const Points& points, const Lidar& lidar) {
  const RangeImage image(points, lidar);
  const std::vector<float> slopes_rad = SlopesRad(image, points);
  std::vector<bool> is_ground(slopes_rad.size());
  std::vector<std::size_t> frontier;
  const auto flood = [&](std::size_t pixel) {
    is_ground[pixel] = true;
    frontier.push_back(pixel);
  };
  for (std::size_t column = 0; column < kColumns; ++column) {
    std::size_t lowest = column;
    while (lowest < slopes_rad.size() && !image.nearest[lowest]) lowest += kColumns;
    if (lowest < slopes_rad.size() && slopes_rad[lowest] <= Radians(30.0F)) flood(lowest);
  }
  while (!frontier.empty()) {
    const std::size_t pixel = frontier.back();
    frontier.pop_back();
    for (const std::size_t next :
         {Beside(pixel, 1), Beside(pixel, kColumns - 1), image.Next(pixel, 1), image.Next(pixel, -1)}) {
      if (next < slopes_rad.size() && !is_ground[next] &&
          std::abs(slopes_rad[next] - slopes_rad[pixel]) < Radians(7.0F)) {
        flood(next);
      }
    }
  }
  Points kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_ground[image.pixels[i]]) kept.push_back(points[i]);
  }
  return kept;
}

Boxes ClusterByDepth(const Points& points, const Lidar& lidar) {
  const RangeImage image(points, lidar);
  const auto& elevations_rad = lidar.beams.elevations_rad;
  Groups groups(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t pixel = image.pixels[i];
    if (const std::size_t nearest = image.nearest[pixel].value_or(i); nearest != i) {
      // At an edge, a pixel also holds some of the background.
      if (IsOneSurface(points[i], points[nearest], kColumnRad)) groups.Join(i, nearest);
      continue;
    }
    const auto join = [&](std::size_t other_pixel, float between_rad) {
      const auto other = image.nearest[other_pixel];
      if (other && IsOneSurface(points[i], points[*other], between_rad)) groups.Join(i, *other);
    };
    join(Beside(pixel, 1), kColumnRad);
    if (const std::size_t above = image.Next(pixel, 1); above < image.nearest.size()) {
      join(above, elevations_rad[above / kColumns] - elevations_rad[pixel / kColumns]);
    }
  }
  return groups.Bounds(points);
}

}  // namespace lookout::baselines
