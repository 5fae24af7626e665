#include "io/recordings/record/zones_message.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

bool ArePlaces(const google::protobuf::RepeatedField<float>& values_m) {
  constexpr float kFarthestM = 1000;
  return std::ranges::all_of(values_m, [](float value_m) { return std::abs(value_m) <= kFarthestM; });
}

// Returns whether they are sound.
bool TakeCorners(const auto& message, ZoneCorners& corners) {
  const int corner_count = message.x_m_size();
  if (corner_count < 3 || std::cmp_greater(corner_count, kMaxZoneCorners) ||
      message.y_m_size() != corner_count || !ArePlaces(message.x_m()) || !ArePlaces(message.y_m())) {
    return false;
  }
  for (int i = 0; i < corner_count; ++i) corners.emplace_back(message.x_m(i), message.y_m(i));
  return true;
}

void AddCorners(const ZoneCorners& corners, auto& message) {
  for (const Eigen::Vector2f& corner : corners) {
    message.add_x_m(corner.x());
    message.add_y_m(corner.y());
  }
}

bool TakeStopping(const v1::RecordedOutlines::Stopping& message, Stopping& stopping) {
  stopping.margin_m = message.margin_m();
  stopping.reaction_s = message.reaction_s();
  stopping.braking_mps2 = message.braking_mps2();
  stopping.turn_braking_radps2 = message.turn_braking_radps2();
  const auto is_sane = [](float value) { return value > 0 && value <= 100; };
  return TakeCorners(message, stopping.outline) && is_sane(stopping.margin_m) &&
         (stopping.reaction_s == 0 || is_sane(stopping.reaction_s)) && is_sane(stopping.braking_mps2) &&
         is_sane(stopping.turn_braking_radps2);
}

void FillStopping(const Stopping& stopping, v1::RecordedOutlines::Stopping& message) {
  AddCorners(stopping.outline, message);
  message.set_margin_m(stopping.margin_m);
  message.set_reaction_s(stopping.reaction_s);
  message.set_braking_mps2(stopping.braking_mps2);
  message.set_turn_braking_radps2(stopping.turn_braking_radps2);
}

std::optional<Zone> ToZone(const v1::RecordedOutlines::Zone& message) {
  Zone zone;
  if (message.name().size() > ZoneName::static_capacity || !TakeCorners(message, zone.corners) ||
      !std::isfinite(message.bottom_m()) || std::isnan(message.top_m()) ||
      !std::isfinite(message.object_height_m())) {
    return std::nullopt;
  }
  if (message.has_stopping() && !TakeStopping(message.stopping(), zone.stopping.emplace()))
    return std::nullopt;
  zone.name.assign(message.name().data(), message.name().size());
  zone.bottom_m = message.bottom_m();
  zone.top_m = message.top_m();
  zone.object_height_m = message.object_height_m();
  return zone;
}

}  // namespace

// Every lidar has the same body.
ZonesAndBody ZonesAndBodyOf(const PerceptionOptions& options) {
  const auto& body = options.lidars.front().segmenter.body;
  return {options.zones, {body.begin(), body.end()}};
}

v1::RecordedOutlines ToMessage(const ZonesAndBody& outlines) {
  v1::RecordedOutlines message;
  for (const Zone& zone : outlines.zones) {
    v1::RecordedOutlines::Zone& recorded = *message.add_zones();
    recorded.set_name(zone.name.data(), zone.name.size());
    AddCorners(zone.corners, recorded);
    if (zone.stopping) FillStopping(*zone.stopping, *recorded.mutable_stopping());
    recorded.set_bottom_m(zone.bottom_m);
    recorded.set_top_m(zone.top_m);
    recorded.set_object_height_m(zone.object_height_m);
  }
  for (const Eigen::AlignedBox3f& box : outlines.body) {
    v1::RecordedOutlines::Box& recorded = *message.add_body();
    for (int axis = 0; axis < 3; ++axis) {
      recorded.add_least_m(box.min()[axis]);
      recorded.add_most_m(box.max()[axis]);
    }
  }
  return message;
}

std::optional<ZonesAndBody> ToZonesAndBody(const v1::RecordedOutlines& message) {
  if (std::cmp_greater(message.zones_size(), kMaxZones) ||
      std::cmp_greater(message.body_size(), kMaxBodyBoxes))
    return std::nullopt;
  ZonesAndBody outlines;
  for (const v1::RecordedOutlines::Zone& recorded : message.zones()) {
    const std::optional<Zone> zone = ToZone(recorded);
    if (!zone) return std::nullopt;
    outlines.zones.push_back(*zone);
  }
  for (const v1::RecordedOutlines::Box& box : message.body()) {
    if (box.least_m_size() != 3 || box.most_m_size() != 3 || !ArePlaces(box.least_m()) ||
        !ArePlaces(box.most_m())) {
      return std::nullopt;
    }
    outlines.body.emplace_back(Eigen::Vector3f(box.least_m().data()), Eigen::Vector3f(box.most_m().data()));
  }
  return outlines;
}

bool AreSame(const v1::RecordedOutlines& one, const v1::RecordedOutlines& other) {
  return one.SerializeAsString() == other.SerializeAsString();
}

}  // namespace lookout
