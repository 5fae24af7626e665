#include "apps/viewer/overlay.hpp"

#include <algorithm>
#include <optional>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {
namespace {

std::uint16_t Pixel(float place_px) { return static_cast<std::uint16_t>(std::max(place_px + 0.5F, 0.0F)); }

// Bits 0 to 2 of `corner` pick the ends of its length, width and height.
Eigen::Vector3f CornerOf(const v1::Track& track, int corner) {
  const auto half = [&](int bit, float size_m) { return ((corner & bit) != 0 ? size_m : -size_m) / 2; };
  const Eigen::Vector3f offset_m(half(1, track.size().length()), half(2, track.size().width()),
                                 half(4, track.size().height()));
  return Eigen::Vector3f(track.position().x(), track.position().y(), track.position().z()) +
         Eigen::AngleAxisf(track.heading(), Eigen::Vector3f::UnitZ()) * offset_m;
}

// In pieces, since a lens bends it and it may leave the picture.
void AddEdge(const Eigen::Vector3f& from_m, const Eigen::Vector3f& to_m, const CameraModel& camera,
             std::uint32_t track, std::vector<Stroke>& strokes) {
  constexpr int kPieces = 8;
  std::optional<Eigen::Vector2f> last_px = camera.Project(from_m);
  for (int piece = 1; piece <= kPieces; ++piece) {
    const std::optional<Eigen::Vector2f> next_px = camera.Project(from_m + (to_m - from_m) * piece / kPieces);
    if (last_px && next_px)
      strokes.push_back(
          {Pixel(last_px->x()), Pixel(last_px->y()), Pixel(next_px->x()), Pixel(next_px->y()), track});
    last_px = next_px;
  }
}

}  // namespace

std::vector<Dot> DotsOf(std::span<const ShownPoint> points, const CameraModel& camera) {
  std::vector<Dot> dots;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const ShownPoint& point = points[i];
    if (const auto pixel = camera.Project(Eigen::Vector3f(point.x_cm, point.y_cm, point.z_cm) / 100))
      dots.push_back({Pixel(pixel->x()), Pixel(pixel->y()), i});
  }
  return dots;
}

std::vector<Stroke> StrokesOf(const v1::Snapshot& snapshot, const CameraModel& camera) {
  constexpr int kCorners = 8;
  std::vector<Stroke> strokes;
  for (int i = 0; i < snapshot.tracks_size(); ++i) {
    const v1::Track& track = snapshot.tracks(i);
    if (track.kind() == v1::KIND_UNKNOWN && !track.moving()) continue;
    for (int corner = 0; corner < kCorners; ++corner) {
      for (const int bit : {1, 2, 4}) {
        if ((corner & bit) == 0)
          AddEdge(CornerOf(track, corner), CornerOf(track, corner | bit), camera, i, strokes);
      }
    }
  }
  return strokes;
}

}  // namespace lookout
