#include "lab/evaluation/frames.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {

std::vector<Eigen::Vector3f> Frame::Places() const {
  const Eigen::Matrix3f rotation = mount.Rotation();
  std::vector<Eigen::Vector3f> places_m(points.size(), Eigen::Vector3f::Constant(NAN));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point& point = points[i];
    if (IsReturn(point))
      places_m[i] = rotation * Eigen::Vector3f(point.x_m, point.y_m, point.z_m) + mount.position_m;
  }
  return places_m;
}

bool Scope::Includes(const KnownObject& object) const {
  return object.label.kind.value_or(Kind::kUnknown) != Kind::kUnknown && object.point_count >= least_points &&
         object.label.box.centre_m.head<2>().norm() <= range_m;
}

bool Scope::Blames(const Frame& frame, const TrackReport& track) const {
  constexpr float kMarginM = 0.5F;
  const auto excuses = [&](const KnownObject& object) {
    const std::optional<Kind> kind = object.label.kind;
    return !object.is_scored && kind != Kind::kUnknown &&
           (!kind || kind == track.kind || track.kind == Kind::kUnknown) &&
           object.label.box.HoldsFromAbove(track.box.centre_m, kMarginM);
  };
  return track.box.centre_m.norm() <= range_m && (!frame.view || frame.view->Covers(BoxOf(track).centre_m)) &&
         std::ranges::none_of(frame.objects, excuses);
}

UprightBox BoxOf(const TrackReport& track) {
  return UprightBox::Over(track.box, track.bottom_m, track.top_m);
}

}  // namespace lookout
