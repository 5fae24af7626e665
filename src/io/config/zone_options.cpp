#include "io/config/zone_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/geometry/overlap.hpp"
#include "core/geometry/polygon.hpp"
#include "core/zones/swept_zone.hpp"

namespace lookout {
namespace {

constexpr double kFarthestZoneM = 100;

ZoneName ReadZoneName(const YamlValue& value) {
  const std::string& text = value.Text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (text.empty() || text.size() > ZoneName::static_capacity || !std::ranges::all_of(text, is_plain)) {
    value.Fail(
        fmt::format("a zone's name is 1 to {} of the letters a to z, digits, '_' and '-', not '{:.60}'",
                    ZoneName::static_capacity, text));
  }
  return {text.data(), text.size()};
}

bool HasCrossingSides(Corners corners) {
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    // Neighbours share a corner.
    for (std::size_t j = i + 2; j < corners.size() - (i == 0 ? 1 : 0); ++j) {
      if (Crossing(corners[i], corners[i + 1], corners[j], corners[(j + 1) % corners.size()])) return true;
    }
  }
  return false;
}

void ReadCorners(const YamlValue& value, Zone& zone) {
  constexpr float kLeastAreaM2 = 0.01F;
  for (const YamlValue& corner : value.List(3, kMaxZoneCorners)) {
    const std::vector<YamlValue> xy = corner.List(2, 2);
    const Eigen::Vector2f place(xy[0].Number(-kFarthestZoneM, kFarthestZoneM),
                                xy[1].Number(-kFarthestZoneM, kFarthestZoneM));
    // Many tools close a polygon by repeating its first corner.
    if (zone.corners.empty() || (place != zone.corners.back() && place != zone.corners.front()))
      zone.corners.push_back(place);
  }
  const std::span corners(zone.corners.data(), zone.corners.size());
  if (HasCrossingSides(corners))
    value.Fail("two sides cross; list the corners in their order around the zone");
  float area_m2 = 0;
  for (std::size_t i = 0; i < corners.size(); ++i)
    area_m2 += Cross(corners[i], corners[(i + 1) % corners.size()]) / 2;
  if (std::abs(area_m2) < kLeastAreaM2) value.Fail("the corners enclose nothing");
  if (area_m2 < 0) std::ranges::reverse(corners);
}

ZoneCorners RectangleAround(std::span<const Eigen::AlignedBox3f> body) {
  Eigen::AlignedBox3f all;
  for (const Eigen::AlignedBox3f& box : body) all.extend(box);
  return {all.min().head<2>(),
          {all.max().x(), all.min().y()},
          all.max().head<2>(),
          {all.min().x(), all.max().y()}};
}

// Any corners that the zone has by now are the vehicle's outline.
void ReadStopping(const YamlValue& value, std::span<const Eigen::AlignedBox3f> body, Zone& zone) {
  if (zone.corners.empty() && body.empty())
    value.Fail("a swept zone needs the vehicle's outline: set 'vehicle.body', or this zone's 'polygon_m'");
  Stopping stopping{.outline = zone.corners.empty() ? RectangleAround(body) : zone.corners};
  value.Map([&](YamlMap& map) {
    stopping.reaction_s = static_cast<float>(map.Require("reaction_s").Number(0, 10));
    stopping.braking_mps2 = static_cast<float>(map.Require("braking_mps2").Number(0.05, 20));
    map.Read("turn_braking_radps2", stopping.turn_braking_radps2, 0.05, 100);
    map.Read("margin_m", stopping.margin_m, kLeastSweptMarginM, 10);
  });
  zone.corners = StandingCorners(stopping);
  zone.stopping = stopping;
}

Zone ReadZone(const YamlValue& value, std::span<const Eigen::AlignedBox3f> body) {
  Zone zone;
  value.Map([&](YamlMap& map) {
    zone.name = ReadZoneName(map.Require("name"));
    const auto swept = map.Find("swept");
    if (!swept || map.Find("polygon_m")) ReadCorners(map.Require("polygon_m"), zone);
    if (swept) ReadStopping(*swept, body, zone);
    if (const auto heights = map.Find("height_m")) {
      const std::vector<YamlValue> ends = heights->List(2, 2);
      zone.bottom_m = static_cast<float>(ends[0].Number(0, kFarthestZoneM));
      zone.top_m = static_cast<float>(ends[1].Number(0, kFarthestZoneM));
      if (zone.bottom_m >= zone.top_m)
        heights->Fail("give the lowest height above the ground, then the highest");
    }
    map.Read("object_height_m", zone.object_height_m, 0.15, kFarthestZoneM);
  });
  return zone;
}

}  // namespace

std::vector<Zone> ReadZones(const YamlValue& list, std::span<const Eigen::AlignedBox3f> body) {
  std::vector<Zone> zones;
  for (const YamlValue& value : list.List(0, kMaxZones)) {
    const Zone zone = ReadZone(value, body);
    if (std::ranges::count(zones, zone.name, &Zone::name) > 0)
      value.Fail("another zone has this name already");
    zones.push_back(zone);
  }
  return zones;
}

}  // namespace lookout
