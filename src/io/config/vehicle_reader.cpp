#include "io/config/vehicle_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/config/zone_options.hpp"

namespace lookout {
namespace {

Eigen::AlignedBox3f ReadBodyBox(const YamlValue& value) {
  constexpr double kFarthestM = 100;
  Eigen::AlignedBox3f box;
  value.Map([&](YamlMap& map) {
    for (int axis = 0; const char* key : {"x_m", "y_m", "z_m"}) {
      const std::vector<YamlValue> ends = map.Require(key).List(2, 2);
      const auto [least, most] =
          std::minmax({ends[0].Number(-kFarthestM, kFarthestM), ends[1].Number(-kFarthestM, kFarthestM)});
      box.min()[axis] = static_cast<float>(least);
      box.max()[axis++] = static_cast<float>(most);
    }
  });
  return box;
}

// Every lidar looks out from the same vehicle.
void ReadVehicle(YamlMap& vehicle, PerceptionOptions& perception) {
  if (const auto headroom = vehicle.Find("headroom_m")) {
    for (LidarOptions& lidar : perception.lidars) lidar.segmenter.headroom_m = headroom->Number(0.5, 100);
  }
  if (const auto body = vehicle.Find("body")) {
    for (const YamlValue& box : body->List(0, kMaxBodyBoxes)) {
      for (LidarOptions& lidar : perception.lidars) lidar.segmenter.body.push_back(ReadBodyBox(box));
    }
  }
  vehicle.Read("starts_clear", perception.starts_clear);
}

}  // namespace

void ReadVehicleAndZones(YamlMap& root, PerceptionOptions& perception) {
  std::optional<YamlValue> step;
  root.Map("vehicle", [&](YamlMap& vehicle) {
    ReadVehicle(vehicle, perception);
    step = vehicle.Find("step_m");
  });
  if (const auto zones = root.Find("zones"))
    perception.zones = ReadZones(*zones, perception.lidars.front().segmenter.body);
  // The default is below the least height that a zone can ask for.
  if (step) {
    perception.step_m = static_cast<float>(step->Number(0.01, 1));
    if (const auto why = WhyStepIsTooHigh(perception.step_m, perception.zones)) step->Fail(*why);
  }
}

std::optional<std::string> WhyStepIsTooHigh(float step_m, std::span<const Zone> zones) {
  const auto lowest = std::ranges::min_element(zones, {}, &Zone::object_height_m);
  if (lowest == zones.end() || step_m < lowest->object_height_m) return std::nullopt;
  return fmt::format(
      "a step of {} m would hide the {} m object that the zone '{}' must find; vehicle.step_m must be less "
      "than every zone's object_height_m",
      step_m, lowest->object_height_m, lowest->name.c_str());
}

}  // namespace lookout
