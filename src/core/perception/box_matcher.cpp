#include "core/perception/box_matcher.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/learning/track_file.hpp"

namespace lookout {
namespace {

// Returns this near the ground are taken for it, so what stands there reaches so far below its track.
constexpr float kUnseenFeetM = 0.2F;

constexpr float kLeastBoxOverlap = 0.5F;
constexpr Duration kLongestUnseenFigure = std::chrono::milliseconds(250);

// Of the picture's height. A small detector takes it in at 320 pixels, and needs 40 by 10 of them.
constexpr float kLeastPlainHeight = 40.0F / 320;
constexpr float kLeastPlainWidth = 10.0F / 320;
constexpr float kMostCoveredShare = 0.2F;

Kind KindOfLabel(BoxLabel label) {
  if (label == BoxLabel::kPerson) return Kind::kPedestrian;
  if (label == BoxLabel::kCyclist) return Kind::kCyclist;
  return label == BoxLabel::kVehicle ? Kind::kVehicle : Kind::kUnknown;
}

// Detectors mostly miss a bicycle that is seen end on, so "person" says nothing against a cyclist.
bool MayBeRider(const TrackReport& track) {
  return track.kind == Kind::kCyclist ||
         (FitsKind(track, Kind::kCyclist) && !FitsKind(track, Kind::kPedestrian));
}

}  // namespace

bool FitsKind(const TrackReport& track, Kind kind) {
  return FitsKind(track.box.length_m, track.top_m - track.bottom_m + kUnseenFeetM, kind);
}

BoxMatcher::BoxMatcher() {
  figures_.reserve(kMaxTracks);
  labels_.reserve(kMaxTracks);
}

std::span<const TeacherLabel> BoxMatcher::Match(const ImageBoxes& found, const Snapshot& snapshot,
                                                const SmokeView& view) {
  Project(found, snapshot);
  assignment_.Reset(figures_.size());
  for (std::size_t row = 0; row < found.boxes.size(); ++row) {
    if (KindOfLabel(found.boxes[row].label) == Kind::kUnknown) continue;
    for (std::size_t column = 0; column < figures_.size(); ++column) {
      const float overlap = IntersectionOverUnion(found.boxes[row].bounds_px, figures_[column].bounds_px);
      if (overlap >= kLeastBoxOverlap) assignment_.Offer(row, column, overlap);
    }
  }
  assignment_.Solve();

  labels_.clear();
  for (std::size_t column = 0; column < figures_.size(); ++column) {
    const Figure& figure = figures_[column];
    if (view.veiled[figure.direction]) continue;
    if (const auto row = assignment_.RowOf(column)) {
      const ImageBox& box = found.boxes[*row];
      if (box.label == BoxLabel::kPerson && MayBeRider(*figure.track)) continue;
      labels_.push_back({figure.track->id, found.captured, KindOfLabel(box.label), box.probability});
    } else if (view.judged[figure.direction] && IsOverlooked(figure, found)) {
      labels_.push_back({figure.track->id, found.captured});
    }
  }
  return labels_;
}

void BoxMatcher::Project(const ImageBoxes& found, const Snapshot& snapshot) {
  // A picture three times the size also places the corners of what is cut by the real one's edge.
  const Eigen::Vector2f size_px(found.intrinsics.width_px, found.intrinsics.height_px);
  const Eigen::AlignedBox2f picture_px(Eigen::Vector2f::Zero(), size_px);
  Intrinsics wider = found.intrinsics;
  wider.width_px *= 3;
  wider.height_px *= 3;
  wider.centre_px += size_px;
  const CameraModel camera(wider, found.mount);

  const double seconds = Seconds(found.captured - snapshot.time);
  const Twist twist(snapshot.ego.velocity_mps.x(), snapshot.ego.velocity_mps.y(),
                    snapshot.ego.yaw_rate_radps);
  const Eigen::Isometry2f to_capture = Travel(twist, seconds).Inverse().Transform().cast<float>();

  figures_.clear();
  for (const TrackReport& track : snapshot.tracks) {
    if (track.unseen > kLongestUnseenFigure) continue;
    const Eigen::Isometry2f then = to_capture * Eigen::Translation2f(track.velocity_mps * seconds);
    Figure figure{&track, {}, std::numeric_limits<float>::infinity(), 0, true};
    for (const Eigen::Vector2f& corner_m : track.footprint) {
      const Eigen::Vector2f place_m = then * corner_m;
      figure.nearest_m = std::min(figure.nearest_m, (place_m - found.mount.position_m.head<2>()).norm());
      for (const float z_m : {track.bottom_m - kUnseenFeetM, track.top_m}) {
        const auto pixel_px = camera.Project({place_m.x(), place_m.y(), z_m});
        if (pixel_px) figure.bounds_px.extend(*pixel_px - size_px);
        figure.is_whole &= pixel_px && picture_px.contains(*pixel_px - size_px);
      }
    }
    figure.bounds_px.clamp(picture_px);
    if (figure.bounds_px.isEmpty()) continue;
    const Eigen::Vector2f sight_m = then * track.box.centre_m - found.mount.position_m.head<2>();
    figure.direction = DirectionOf(std::atan2(sight_m.y(), sight_m.x()));
    figures_.push_back(figure);
  }
}

bool BoxMatcher::IsOverlooked(const Figure& figure, const ImageBoxes& found) const {
  const Eigen::Vector2f size = figure.bounds_px.sizes() / found.intrinsics.height_px;
  if (!figure.is_whole || size.x() < kLeastPlainWidth || size.y() < kLeastPlainHeight) return false;
  if (found.boxes.size() == ImageBoxes::kMost) return false;
  float spare_area = kMostCoveredShare * figure.bounds_px.volume();
  for (const ImageBox& box : found.boxes) spare_area -= SharedArea(box.bounds_px, figure.bounds_px);
  for (const Figure& other : figures_) {
    if (spare_area < 0) break;
    if (other.nearest_m < figure.nearest_m) spare_area -= SharedArea(other.bounds_px, figure.bounds_px);
  }
  return spare_area >= 0;
}

}  // namespace lookout
