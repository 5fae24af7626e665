#include <fmt/format.h>

#include <utility>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/velodyne/calibration_file.hpp"

// In radians and metres.

namespace lookout {
namespace {

Laser ReadYamlLaser(YamlMap& map) {
  const auto angle_rad = [&](std::string_view key, double max_deg) {
    return static_cast<float>(map.Require(key).Number(-Radians(max_deg), Radians(max_deg)));
  };
  const auto length_m = [&](std::string_view key, double max_m) {
    float value_m = 0;
    map.Read(key, value_m, -max_m, max_m);
    return value_m;
  };
  Laser laser{.elevation_rad = angle_rad("vert_correction", kMaxLaserElevationDeg),
              .azimuth_correction_rad = angle_rad("rot_correction", kMaxAzimuthCorrectionDeg),
              .vertical_offset_m = length_m("vert_offset_correction", kMaxLaserOffsetM),
              .leftward_offset_m = length_m("horiz_offset_correction", kMaxLaserOffsetM),
              .range_correction_m = static_cast<float>(
                  map.Require("dist_correction").Number(-kMaxRangeCorrectionM, kMaxRangeCorrectionM))};
  const float near_x_m = length_m("dist_correction_x", kMaxRangeCorrectionM);
  const float near_y_m = length_m("dist_correction_y", kMaxRangeCorrectionM);
  bool has_near_targets = false;
  map.Read("two_pt_correction_available", has_near_targets);
  if (has_near_targets) SetNearCorrections(laser, near_x_m, near_y_m);
  for (const char* unused : {"focal_distance", "focal_slope", "min_intensity", "max_intensity"})
    map.Find(unused);
  return laser;
}

}  // namespace

NumberedLasers ParseYamlCalibration(const std::string& text, const std::filesystem::path& name) {
  NumberedLasers lasers;
  const YamlDocument document(text, name);
  if (document.root().type == YamlNode::Type::kEmpty) throw InputError(name.string() + " lists no lasers");
  YamlValue(document).Map([&](YamlMap& root) {
    for (const YamlValue& item : root.Require("lasers").List(1, kMaxLasers)) {
      item.Map([&](YamlMap& map) {
        const auto number = static_cast<std::size_t>(map.Require("laser_id").Integer(0, kMaxLasers - 1));
        lasers.emplace(number, ReadYamlLaser(map));
      });
    }
    const auto count = root.Find("num_lasers");
    if (count && std::cmp_not_equal(count->Integer(1, kMaxLasers), lasers.size())) {
      count->Fail(fmt::format("the file lists {} lasers", lasers.size()));
    }
    root.Find("distance_resolution");
  });
  return lasers;
}

}  // namespace lookout
