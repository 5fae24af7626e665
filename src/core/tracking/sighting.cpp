#include "core/tracking/sighting.hpp"

#include <algorithm>
#include <cmath>

#include "core/tracking/sampling.hpp"

namespace lookout {
namespace {

// Enough to find the middle of a person within 2 cm.
constexpr std::size_t kCentroidSamples = 96;

Eigen::Vector2f CentroidOf(std::span<const Point> points) {
  Eigen::Vector2f sum_m = Eigen::Vector2f::Zero();
  const std::size_t stride = StrideFor(points, kCentroidSamples);
  VisitSample(points, stride, [&](const Point& point) { sum_m += Eigen::Vector2f(point.x_m, point.y_m); });
  const std::size_t count = points.size() / stride;
  return sum_m / count;
}

// A detector's box counts as a cluster of this many points, and its kind is this often right.
constexpr std::uint32_t kPointsOfBox = 50;
constexpr float kRightKindOfBox = 0.85F;

Box InOdometry(const OrientedBox& box, const Viewpoint& viewpoint) {
  return {viewpoint.ToOdometry(box.centre_m.x(), box.centre_m.y()),
          OutOfAxes(viewpoint.axis, {std::cos(box.heading_rad), std::sin(box.heading_rad)}),
          {box.length_m, box.width_m}};
}

}  // namespace

Viewpoint::Viewpoint(const PlanarPose& pose, const Mount& mount)
    : position_m(pose.position_m),
      axis(std::cos(pose.heading_rad), std::sin(pose.heading_rad)),
      height_m(mount.position_m.z()) {}

Sighting::Sighting(const Sweep& sweep, const Detection& detection)
    : time(detection.cluster->time),
      lidar(sweep.lidar),
      turn_period(sweep.turn_period),
      viewpoint(detection.sensor_pose, sweep.mount),
      box(InOdometry(detection.cluster->box, viewpoint)),
      bottom_m(detection.cluster->bottom_m + viewpoint.height_m),
      top_m(detection.cluster->top_m + viewpoint.height_m),
      ground_m(detection.cluster->ground_m + viewpoint.height_m),
      point_count(detection.cluster->points.size()),
      pose_doubt_m(sweep.heading_doubt_rad * detection.cluster->box.centre_m.norm()),
      kinds(detection.kinds),
      is_piece(detection.cluster->is_piece),
      points(detection.cluster->points),
      cluster(detection.cluster) {
  const Eigen::Vector2f centroid = CentroidOf(points);
  centroid_m = viewpoint.ToOdometry(centroid.x(), centroid.y());
  for (const Eigen::Vector2f& corner_m : detection.cluster->footprint) {
    outline.push_back(viewpoint.ToOdometry(corner_m.x(), corner_m.y()));
  }
}

Sighting::Sighting(const BoxFrame& frame, const BoxDetection& detection)
    : time(frame.time),
      lidar(kDetector),
      turn_period(frame.period),
      viewpoint(frame.vehicle_pose, Mount{}),
      box(InOdometry(detection.box, viewpoint)),
      centroid_m(box.centre_m),
      bottom_m(detection.bottom_m),
      top_m(detection.top_m),
      ground_m(detection.bottom_m),
      point_count(kPointsOfBox),
      score(detection.score),
      outline(box.Corners()) {
  kinds.fill((1 - kRightKindOfBox) / (kKindCount - 1));
  kinds[static_cast<int>(detection.kind)] = kRightKindOfBox;
}

void Sighting::Absorb(const Sighting& fragment) {
  if (fragment.points.size() > points.size()) {
    points = fragment.points;
    cluster = fragment.cluster;
    viewpoint = fragment.viewpoint;
    kinds = fragment.kinds;
    box.axis = fragment.box.axis;
  }
  point_count += fragment.point_count;
  centroid_m += (fragment.centroid_m - centroid_m) * fragment.point_count / point_count;
  outline = Unite(outline, fragment.outline, box.axis);
  box = BoxAround(outline, box.axis);
  bottom_m = std::min(bottom_m, fragment.bottom_m);
  top_m = std::max(top_m, fragment.top_m);
}

}  // namespace lookout
