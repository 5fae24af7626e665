#include "lab/proving/course.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>
#include <algorithm>
#include <any>
#include <cmath>

#include "core/base/input_error.hpp"
#include "core/geometry/overlap.hpp"
#include "lab/simulation/lidar_head.hpp"
#include "sensors/ouster/metadata.hpp"
#include "sensors/velodyne/calibration.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {
namespace {

constexpr std::uint64_t kCourseStream = std::uint64_t{1} << 57;
constexpr std::array<float, 4> kTopSpeedsMps{2, 1.5F, 2.5F, 3};  // By site.

Sensor DrawSensor(const std::string& model, Dice& dice) {
  constexpr std::array kModels{"vlp-16",  "vlp-16",  "vlp-16",  "vlp-16",
                               "vlp-32c", "hdl-32e", "mid-360", "os1-128"};
  Sensor sensor{.model = DrawOneOf(dice, kModels)};
  if (!model.empty()) sensor.model = model;
  const float any_m = dice.Uniform(0.3F, 1.2F);
  sensor.mount.position_m.z() =
      sensor.model == "vlp-16" ? DrawOneOf(dice, std::array{0.45F, 1.0F, any_m}) : any_m;
  // Upright, it looks only 7 degrees down.
  if (sensor.model == "mid-360") sensor.mount.pitch_rad = Radians(dice.Uniform(10, 30));
  return sensor;
}

// Empty if the configuration leaves it to the packets.
std::string OwnModelOf(const DecoderOptions& decoder) {
  if (const auto* const unit = std::any_cast<ouster::Metadata>(&decoder.calibration))
    return std::string(unit->full_name);
  const auto* const unit = std::any_cast<Calibration>(&decoder.calibration);
  return decoder.model.empty() && unit != nullptr ? std::string(unit->model->name) : decoder.model;
}

Sensor SensorOf(const LidarOptions& lidar, std::size_t index, const std::string& model) {
  Sensor sensor{.model = model.empty() ? OwnModelOf(lidar.decoder) : model, .mount = lidar.segmenter.mount};
  const std::vector<std::string_view> names = CourseModelNames();
  // An Ouster is simulated only with 128 beams.
  const std::string fullest = sensor.model.substr(0, sensor.model.find('-')) + "-128";
  if (fullest.starts_with("os") && std::ranges::count(names, fullest) > 0) sensor.model = fullest;
  if (std::ranges::count(names, sensor.model) == 0) {
    const std::string fault = sensor.model.empty()
                                  ? "needs a 'model'"
                                  : fmt::format("is the {}, which cannot be simulated", sensor.model);
    throw InputError(fmt::format("lidars.{} {}. --sensor simulates it as any of {}", index, fault,
                                 fmt::join(names, ", ")));
  }
  return sensor;
}

// A field of view counts clockwise, and dirt the other way.
void CoverAllBut(const Arc& view, Sensor& sensor) {
  if (view.span_rad < kFullTurn<float>)
    sensor.dirt.push_back({.bearings = {-view.from_rad, kFullTurn<float> - view.span_rad}});
}

// They are of real units, and the simulated ones are stock.
StoredYaml WithoutCalibrations(const Config& own) {
  StoredYaml stored = own.stored;
  for (std::size_t i = 0; i < own.perception.lidars.size(); ++i) {
    if (!own.perception.lidars[i].decoder.calibration.has_value()) continue;
    YAML::Node root = YAML::Load(stored.text);
    root["lidars"][i].remove("calibration");
    stored.text = YAML::Dump(root);
    stored.files.erase(fmt::format("lidars.{}.calibration", i));
  }
  return stored;
}

// Completes a configuration, in its text too so that a recording holds it.
class ConfigEditor {
 public:
  explicit ConfigEditor(const Config& own) : own_(own) {}

  void Set(std::string_view key, const auto& value) { settings_.push_back(fmt::format("{}={}", key, value)); }

  void SetLidar(std::size_t index, const Sensor& sensor, bool sets_mount) {
    const std::string lidar = fmt::format("lidars.{}.", index);
    std::string metadata = MakeLidarHead(sensor)->Metadata();
    Set(lidar + "model", metadata.empty() ? sensor.model : "auto");
    if (!metadata.empty()) {
      Set(lidar + "calibration", "simulated.json");
      files_[lidar + "calibration"] = std::move(metadata);
    }
    if (!sets_mount) return;
    Set(lidar + "mount.x_m", sensor.mount.position_m.x());
    Set(lidar + "mount.y_m", sensor.mount.position_m.y());
    Set(lidar + "mount.z_m", sensor.mount.position_m.z());
    Set(lidar + "mount.roll_deg", Degrees(sensor.mount.roll_rad));
    Set(lidar + "mount.pitch_deg", Degrees(sensor.mount.pitch_rad));
    Set(lidar + "mount.yaw_deg", Degrees(sensor.mount.yaw_rad));
  }

  void SetBody(const Eigen::AlignedBox3f& body_m) {
    for (int axis = 0; const char* key : {"x_m", "y_m", "z_m"}) {
      Set(fmt::format("vehicle.body.0.{}.0", key), body_m.min()[axis]);
      Set(fmt::format("vehicle.body.0.{}.1", key), body_m.max()[axis++]);
    }
  }

  void SetZone(const Zone& zone) {
    Set("zones.0.name", "stop");
    for (std::size_t i = 0; i < zone.corners.size(); ++i) {
      Set(fmt::format("zones.0.polygon_m.{}.0", i), zone.corners[i].x());
      Set(fmt::format("zones.0.polygon_m.{}.1", i), zone.corners[i].y());
    }
  }

  [[nodiscard]] Config Read() const {
    YamlDocument document = YamlDocument::FromStored(WithoutCalibrations(own_), kName);
    for (const std::string& setting : settings_) document.Set(setting);
    StoredYaml edited = document.Store();
    edited.files.insert(files_.begin(), files_.end());
    Config config = ReadConfig(YamlDocument::FromStored(std::move(edited), kName));
    config.perception.model = own_.perception.model;
    config.perception.camera_count = 0;
    return config;
  }

 private:
  static constexpr const char* kName = "the proving ground";

  const Config& own_;
  std::map<std::string, std::string> files_;
  std::vector<std::string> settings_;
};

// The lidar sits on its front edge.
Eigen::AlignedBox3f DrawBody(const Sensor& sensor, Dice& dice) {
  constexpr float kUnderLidarM = 0.07F;
  const float half_length_m = dice.Uniform(0.35F, 0.7F);
  const float half_width_m = dice.Uniform(0.25F, 0.45F);
  return {Eigen::Vector3f(-half_length_m, -half_width_m, 0),
          Eigen::Vector3f(half_length_m, half_width_m, sensor.mount.position_m.z() - kUnderLidarM)};
}

void DrawSensorsAndBody(Course& course, const CourseOptions& options, const PerceptionOptions& own,
                        Dice& dice, ConfigEditor& editor) {
  constexpr float kBehindBumperM = 0.1F;
  Scene& scene = course.scene;
  const bool has_own_lidars = own.lidars.front().segmenter.mount.position_m.z() > 0;
  const bool names_model = !OwnModelOf(own.lidars.front().decoder).empty();
  const std::string model =
      names_model ? SensorOf(own.lidars.front(), 0, options.sensor).model : options.sensor;
  scene.sensor = has_own_lidars ? SensorOf(own.lidars.front(), 0, options.sensor) : DrawSensor(model, dice);
  for (std::size_t i = 1; i < own.lidars.size(); ++i)
    scene.more_sensors.push_back(SensorOf(own.lidars[i], i, options.sensor));

  Eigen::AlignedBox3f& body_m = course.vehicle.body_m;
  for (const Eigen::AlignedBox3f& box : own.lidars.front().segmenter.body) body_m.extend(box);
  if (body_m.isEmpty()) {
    body_m = DrawBody(scene.sensor, dice);
    if (has_own_lidars) body_m.max().x() = std::max(scene.sensor.mount.position_m.x(), 0.0F) + kBehindBumperM;
    editor.SetBody(body_m);
  }
  if (!has_own_lidars) scene.sensor.mount.position_m.x() = body_m.max().x() - kBehindBumperM;
  for (std::size_t i = 0; i < scene.lidar_count(); ++i) {
    Sensor& sensor = i == 0 ? scene.sensor : scene.more_sensors[i - 1];
    const LidarOptions& lidar = own.lidars[i];
    CoverAllBut(lidar.field_of_view, sensor);
    editor.SetLidar(i, sensor, !has_own_lidars);
    if (lidar.decoder.calibration.has_value())
      course.stand_ins.push_back(fmt::format("a stock {} stands in for the calibrated {} of lidars.{}",
                                             sensor.model, OwnModelOf(lidar.decoder), i));
  }

  if (dice.Uniform() < 0.5F || own.motion_source == MotionSource::kExternal)
    scene.vehicle.wheels = {.slips_per_minute = dice.Uniform(0, 2)};
  if (dice.Uniform() < 0.5F) scene.vehicle.imu.emplace();
}

void DrawSpeedAndZone(Course& course, const PerceptionOptions& own, Dice& dice, ConfigEditor& editor) {
  constexpr float kBesideBodyM = 0.1F;
  constexpr double kSlowestMps = 0.1;
  TestVehicle& vehicle = course.vehicle;
  const Eigen::AlignedBox3f& body_m = vehicle.body_m;
  vehicle.speed_mps = dice.Uniform(0.5F, kTopSpeedsMps[static_cast<std::size_t>(course.site)]);
  if (own.zones.empty()) {
    const auto end_m = static_cast<float>(body_m.max().x() + vehicle.StoppingDistance(vehicle.speed_mps));
    const float right_m = body_m.min().y() - kBesideBodyM;
    const float left_m = body_m.max().y() + kBesideBodyM;
    vehicle.zone.corners = {
        {body_m.max().x(), right_m}, {end_m, right_m}, {end_m, left_m}, {body_m.max().x(), left_m}};
    editor.SetZone(vehicle.zone);
  } else {
    vehicle.zone = own.zones.front();
  }

  Eigen::AlignedBox2f extent_m = BoundsOf(CornersOf(vehicle.zone.corners));
  const double room_m = extent_m.max().x() - body_m.max().x() + 1e-3;
  if (vehicle.StoppingDistance(kSlowestMps) > room_m)
    throw InputError(
        "the first zone is the stop zone, and must reach at least 0.25 m ahead of the vehicle's body");
  while (vehicle.StoppingDistance(vehicle.speed_mps) > room_m) vehicle.speed_mps *= 0.98;
  extent_m.extend(body_m.min().head<2>()).extend(body_m.max().head<2>());
  vehicle.reach_m = extent_m.max().x();
  vehicle.rear_m = -extent_m.min().x();
  vehicle.half_width_m = std::max(extent_m.max().y(), -extent_m.min().y());
  vehicle.headroom_m =
      std::min(own.lidars.front().segmenter.headroom_m.value_or(vehicle.headroom_m), vehicle.zone.top_m);
}

}  // namespace

std::vector<std::string_view> CourseModelNames() {
  std::vector<std::string_view> names = SimulatedModelNames();
  std::erase_if(names, [](std::string_view name) {
    const LidarModel* const model = FindLidarModel(name);
    return model != nullptr && model->needs_calibration();
  });
  return names;
}

Course DrawCourse(std::uint32_t seed, const CourseOptions& options, const Config& own) {
  Dice dice(seed, kCourseStream);
  Course course;
  course.seed = seed;
  course.scene.seed = seed;
  course.has_hazards = options.has_hazards;
  course.site = options.site.value_or(static_cast<SiteKind>(seed % kSiteNames.size()));

  ConfigEditor editor(own);
  DrawSensorsAndBody(course, options, own.perception, dice, editor);
  DrawSpeedAndZone(course, own.perception, dice, editor);
  editor.Set("vehicle.starts_clear", true);
  course.config = editor.Read();
  BuildSite(course, options, dice);
  return course;
}

}  // namespace lookout
