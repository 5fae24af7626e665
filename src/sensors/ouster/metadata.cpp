#include "sensors/ouster/metadata.hpp"

#include <fmt/format.h>
#include <Eigen/LU>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "io/text/yaml_document.hpp"

namespace lookout::ouster {
namespace {

using Transform = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;  // In millimetres.

// Looks keys up in whichever section the firmware has put them. Unlike a configuration, the file may hold any
// others.
class MetadataFile {
 public:
  MetadataFile(std::string text, const std::filesystem::path& file)
      : document_(WithoutTabs(std::move(text)), file) {}

  [[nodiscard]] const YamlNode* Find(std::string_view key) const {
    // What the packets are like comes before what was asked for.
    for (const std::string_view name :
         {"lidar_data_format", "data_format", "beam_intrinsics", "lidar_intrinsics", "imu_intrinsics",
          "sensor_info", "config_params"}) {
      const YamlNode* const section = Child(document_.root(), name);
      if (const YamlNode* const value = section != nullptr ? Child(*section, key) : nullptr) return value;
    }
    return Child(document_.root(), key);
  }

  [[nodiscard]] const YamlNode& Require(std::string_view key) const {
    const YamlNode* const value = Find(key);
    if (value == nullptr) Fail(key, "missing; save the sensor's answer to GET /api/v1/sensor/metadata");
    return *value;
  }

  [[nodiscard]] std::string_view Text(std::string_view key, std::string_view otherwise) const {
    const YamlNode* const value = Find(key);
    return value != nullptr ? value->text : otherwise;
  }

  template <typename T>
  [[nodiscard]] T Parse(std::string_view key, std::string_view text, T min, T max) const {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool is_in_range = value >= min && value <= max;
    if (error != std::errc() || end != text.end() || !is_in_range)
      Fail(key, fmt::format("expected a number from {} to {}, not '{:.40}'", min, max, text));
    return value;
  }

  template <typename T>
  [[nodiscard]] T Number(std::string_view key, T min, T max, std::optional<T> otherwise = {}) const {
    return otherwise && Find(key) == nullptr ? *otherwise : Parse(key, Require(key).text, min, max);
  }

  template <typename T>
  [[nodiscard]] std::vector<T> Numbers(std::string_view key, std::size_t count, T min, T max) const {
    const YamlNode& list = Require(key);
    if (list.children.size() != count) Fail(key, fmt::format("expected a list of {} numbers", count));
    std::vector<T> values;
    values.reserve(count);
    for (const YamlNode& item : list.children) values.push_back(Parse(key, item.text, min, max));
    return values;
  }

  [[nodiscard]] std::optional<Transform> FindTransform(std::string_view key) const {
    if (Find(key) == nullptr) return std::nullopt;
    Transform transform(Numbers(key, 16, -1000.0, 1000.0).data());
    const Eigen::Matrix3d rotation = transform.topLeftCorner<3, 3>();
    if (!rotation.isUnitary(1e-3) || rotation.determinant() < 0) Fail(key, "expected a rigid transform");
    return transform;
  }

  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const {
    throw InputError(fmt::format("{}: {}: {}", document_.name().string(), key, problem));
  }

 private:
  // JSON may be indented with them, and YAML may not.
  static std::string WithoutTabs(std::string text) {
    std::ranges::replace(text, '\t', ' ');
    return text;
  }

  static const YamlNode* Child(const YamlNode& map, std::string_view key) {
    const auto found = std::ranges::find(map.children, key, &YamlNode::key);
    return found != map.children.end() && found->type != YamlNode::Type::kEmpty ? &*found : nullptr;
  }

  YamlDocument document_;
};

void ReadBeams(const MetadataFile& file, Metadata& unit) {
  const std::size_t count = file.Require("beam_altitude_angles").children.size();
  if (std::ranges::count(kBeamCounts, count) == 0)
    file.Fail("beam_altitude_angles", fmt::format("expected {} numbers", fmt::join(kBeamCounts, " or ")));
  if (file.Number<std::size_t>("pixels_per_column", 1, 1024, count) != count)
    file.Fail("pixels_per_column", "differs from the number of beam angles");
  unit.altitudes_rad = file.Numbers("beam_altitude_angles", count, -90.0, 90.0);
  unit.azimuths_rad = file.Numbers("beam_azimuth_angles", count, -180.0, 180.0);
  std::ranges::transform(unit.altitudes_rad, unit.altitudes_rad.begin(), Radians<double>);
  std::ranges::transform(unit.azimuths_rad, unit.azimuths_rad.begin(), Radians<double>);
  const auto [lowest_rad, highest_rad] = std::ranges::minmax(unit.altitudes_rad);
  if (highest_rad - lowest_rad < Radians(1.0))
    file.Fail("beam_altitude_angles", "they span less than a degree");
}

std::string_view ReadFullName(const MetadataFile& file, std::size_t beam_count, std::string_view configured) {
  // The oldest files name no product, and date from when the OS1 was the only one.
  const std::string_view line = file.Text("prod_line", "");
  const auto* const model = std::ranges::find_if(kModels, [&](const Model& each) {
    return line.empty() ? each.name == (configured.empty() ? "os1" : configured)
                        : line.starts_with(each.product_line);
  });
  if (model == kModels.end()) file.Fail("prod_line", fmt::format("'{:.40}' is not a known model", line));
  if (!configured.empty() && model->name != configured) {
    file.Fail("prod_line",
              fmt::format("it is for the {}, not for the configured model ({})", model->name, configured));
  }
  return model->full_names[std::ranges::find(kBeamCounts, beam_count) - kBeamCounts.begin()];
}

void ReadProfile(const MetadataFile& file, Metadata& unit) {
  constexpr std::string_view kFusaPrefix = "FUSA_";
  std::string_view name = file.Text("udp_profile_lidar", "LEGACY");
  if (name.starts_with(kFusaPrefix) || file.Text("header_type", "") == "FUSA") unit.header = kFusaHeader;
  if (name.starts_with(kFusaPrefix)) name.remove_prefix(kFusaPrefix.size());
  unit.profile = std::ranges::find(kProfiles, name, &Profile::name);
  if (unit.profile == kProfiles.end()) {
    file.Fail("udp_profile_lidar",
              fmt::format("'{:.60}' is not supported; set the sensor to {}", name, kProfiles[1].name));
  }
  if (file.Number<std::size_t>("columns_per_packet", 1, 1024, kColumnsPerPacket) != kColumnsPerPacket)
    file.Fail("columns_per_packet", "only 16 is supported");
  if (unit.profile->is_legacy) return;
  // Nothing else tells 1024x20 from 2048x10 in these packets, so they are required.
  unit.identity = {file.Number<std::uint64_t>("prod_sn", 0, 0xFF'FFFF'FFFF),
                   file.Number<std::uint32_t>("initialization_id", 0, 0xFF'FFFF)};
}

void ReadMode(const MetadataFile& file, Metadata& unit) {
  const std::string_view mode = file.Require("lidar_mode").text;
  const std::size_t cross = mode.find('x');
  if (cross == std::string_view::npos) file.Fail("lidar_mode", "expected a mode such as 1024x10");
  const auto columns = file.Parse<std::size_t>("lidar_mode", mode.substr(0, cross), 512, kMaxColumnsPerFrame);
  if (columns % 512 != 0) file.Fail("lidar_mode", "expected a multiple of 512 columns");
  if (file.Number<std::size_t>("columns_per_frame", 1, kMaxColumnsPerFrame, columns) != columns)
    file.Fail("columns_per_frame", "differs from lidar_mode");
  unit.columns_per_frame = columns;
  unit.frames_per_s = file.Parse<std::size_t>("lidar_mode", mode.substr(cross + 1), 5, 40);
  unit.column_window = {0, columns - 1};
  if (file.Find("column_window") != nullptr)
    std::ranges::copy(file.Numbers<std::size_t>("column_window", 2, 0, columns - 1),
                      unit.column_window.begin());
}

void ReadFrames(const MetadataFile& file, Metadata& unit) {
  if (const auto lens = file.FindTransform("beam_to_lidar_transform")) {
    unit.lens_radius_m = (*lens)(0, 3) / 1000;
    unit.lens_height_m = (*lens)(2, 3) / 1000;
  } else {
    unit.lens_radius_m = file.Number<double>("lidar_origin_to_beam_origin_mm", 0, 1000, 12.163) / 1000;
  }

  unit.yaw_rad = std::numbers::pi;
  unit.height_m = 0.03618;
  if (const auto lidar = file.FindTransform("lidar_to_sensor_transform")) {
    if (!lidar->col(2).head<3>().isApprox(Eigen::Vector3d::UnitZ(), 1e-6) ||
        !lidar->col(3).head<2>().isZero(0.1))
      file.Fail("lidar_to_sensor_transform", "it must keep the z axis; give the sensor's pose in 'mount'");
    unit.yaw_rad = std::atan2((*lidar)(1, 0), (*lidar)(0, 0));
    unit.height_m = (*lidar)(2, 3) / 1000;
  }
  if (file.Text("lidar_frame_azimuth_offset", "0") != "0")
    file.Fail("lidar_frame_azimuth_offset", "only 0 is supported");

  if (const auto imu = file.FindTransform("imu_to_sensor_transform"))
    unit.imu_to_sensor = imu->topLeftCorner<3, 3>().cast<float>();
}

}  // namespace

Metadata ParseMetadata(const std::string& text, const std::filesystem::path& file, std::string_view model) {
  const MetadataFile json(text, file);
  Metadata unit;
  ReadBeams(json, unit);
  unit.full_name = ReadFullName(json, unit.beam_count(), model);
  ReadProfile(json, unit);
  ReadMode(json, unit);
  ReadFrames(json, unit);
  return unit;
}

}  // namespace lookout::ouster
