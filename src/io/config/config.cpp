#include "io/config/config.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "core/perception/health.hpp"
#include "io/config/common_values.hpp"
#include "io/config/key_reader.hpp"
#include "io/config/service_reader.hpp"
#include "io/config/vehicle_reader.hpp"
#include "io/host/address.hpp"
#include "io/store/state_folder.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

std::uint32_t ReadSender(const YamlValue& value) {
  in_addr parsed{};
  if (inet_pton(AF_INET, value.Text().c_str(), &parsed) != 1 || parsed.s_addr == INADDR_ANY) {
    value.Fail(
        fmt::format("expected the sensor's IPv4 address, as in 192.168.1.201, not '{:.60}'", value.Text()));
  }
  return ntohl(parsed.s_addr);
}

std::string ReadEndpoint(const YamlValue& value) {
  const std::string& text = value.Text();
  // ZeroMQ itself would take port 70000 for 4464.
  if (!text.starts_with("ipc://") && !(text.starts_with("tcp://") && SplitHostAndPort(text))) {
    value.Fail(fmt::format("expected tcp://ADDRESS:PORT with a port up to 65535, or ipc://PATH, not '{:.60}'",
                           text));
  }
  return text;
}

// As on the sensor's own settings page, where 270 to 90 is the front half and 0 to 360 is all.
Arc ReadFieldOfView(const YamlValue& value) {
  const std::vector<YamlValue> ends = value.List(2, 2);
  const double from_deg = ends[0].Number(0, 360);
  const double to_deg = ends[1].Number(0, 360);
  const double span_deg = to_deg > from_deg ? to_deg - from_deg : to_deg - from_deg + 360;
  if (span_deg < 30) value.Fail("a field of view must span at least 30 degrees");
  return {static_cast<float>(Radians(from_deg)), static_cast<float>(Radians(span_deg))};
}

void AddLidar(const YamlValue& value, Config& config) {
  LidarOptions lidar;
  LidarInlet inlet;
  SegmenterOptions& segmenter = lidar.segmenter;
  value.Map([&](YamlMap& map) {
    constexpr double kLongestRangeM = 300;
    if (const auto address = map.Find("listen")) inlet.listen = ReadListenAddress(*address);
    if (const auto sender = map.Find("sender")) inlet.sender = ReadSender(*sender);
    if (const auto port = map.Find("position_port")) inlet.position_port = port->Integer(0, UINT16_MAX);
    lidar.decoder = ReadDecoderOptions(map);
    if (const auto mount = map.Find("mount")) segmenter.mount = ReadMount(*mount);
    if (const auto view = map.Find("field_of_view_deg")) lidar.field_of_view = ReadFieldOfView(*view);
    map.Read("has_noise", lidar.has_noise);
    map.Read("min_range_m", segmenter.min_range_m, 0, kLongestRangeM);
    map.Read("max_range_m", segmenter.max_range_m, 1, kLongestRangeM);
  });
  if (segmenter.min_range_m >= segmenter.max_range_m) {
    value.Fail(fmt::format("nothing lies between the ranges {} m and {} m", segmenter.min_range_m,
                           segmenter.max_range_m));
  }
  for (const LidarInlet& other : config.inlets) {
    if (inlet.SharesPortWith(other) && (!inlet.sender || !other.sender || inlet.sender == other.sender)) {
      value.Fail(
          fmt::format("another lidar listens on {}:{} already; to share it, give each its own 'sender'",
                      inlet.listen.host, inlet.listen.port));
    }
  }
  config.perception.lidars.push_back(lidar);
  config.inlets.push_back(inlet);
}

void ReadCameras(YamlMap& root, Config& config) {
  const auto cameras = root.Find("cameras");
  if (!cameras) return;
  for (const YamlValue& value : cameras->List(0, kMaxCameras)) {
    const CameraOptions camera = ReadCamera(value, config.perception.lidars.front().segmenter.mount);
    if (std::ranges::count(config.cameras, camera.device, &CameraOptions::device) > 0) {
      value.Fail("another camera has this device already");
    }
    config.cameras.push_back(camera);
  }
  config.perception.camera_count = config.cameras.size();
}

// The model is not opened here: a recording holds what it found, and is replayed without it.
void ReadTeacher(const YamlValue& value, Config& config) {
  TeacherOptions& teacher = config.teacher;
  value.Map([&](YamlMap& map) {
    if (const auto model = map.Find("model")) teacher.model = model->Path();
    map.Read("external", teacher.is_external);
    if (const auto endpoint = map.Find("endpoint")) teacher.endpoint = ReadEndpoint(*endpoint);
    if (const auto endpoint = map.Find("frames_endpoint")) teacher.frames_endpoint = ReadEndpoint(*endpoint);
    if (const auto rate = map.Find("rate_hz")) teacher.frame_period = FromSeconds(1 / rate->Number(0.1, 10));
  });
  if (teacher.is_external && !teacher.model.empty())
    value.Fail("give it a 'model' or make it 'external', not both");
  if (!teacher.is_external && !teacher.frames_endpoint.empty())
    value.Fail("'frames_endpoint' needs 'external: true'");
  if (teacher.exists() && config.cameras.empty())
    value.Fail("a teacher needs one of 'cameras' to look through");
}

void ReadRecording(YamlMap& map, RecordingOptions& recording) {
  if (const auto folder = map.Find("folder")) recording.path = ReadFolder(*folder);
  if (const auto cap = map.Find("max_mb")) recording.max_bytes = ReadMegabytes(*cap, 4);
}

void ReadPublish(YamlMap& publish, Config& config) {
  if (const auto endpoint = publish.Find("endpoint")) config.endpoint = ReadEndpoint(*endpoint);
  publish.Read("stream_port", config.stream.port, 0, UINT16_MAX);
  publish.Read("grid_port", config.grid_port, 0, UINT16_MAX);
  publish.Read("images", config.stream.has_images);
  if (const auto rate = publish.Find("rate_hz")) {
    config.perception.snapshot_period = FromSeconds(1 / rate->Number(5, 200));
  }
}

void ReadMotion(YamlMap& motion, Config& config) {
  if (const auto endpoint = motion.Find("endpoint")) config.odometry_endpoint = ReadEndpoint(*endpoint);
  if (const auto source = motion.Find("source")) {
    config.perception.motion_source =
        static_cast<MotionSource>(source->Choice({"lidar", "external", "fixed"}));
  }
}

void ReadLearning(YamlMap& map, LearningOptions& learning) {
  map.Read("enabled", learning.enabled);
  if (const auto method = map.Find("method"))
    learning.method = static_cast<Method>(method->Choice({"forest", "svm"}));
}

// A stored document is marked by this entry, until the key is set anew. Its state folder was another
// computer's, and is left alone.
void SettleStateDir(Config& config) {
  config.uses_recorded_models = !config.stored.files.try_emplace("state_dir").second;
  if (config.uses_recorded_models) config.state_dir.clear();
  config.names_state_dir = !config.state_dir.empty();
}

// Empty unless the variable holds an absolute path.
std::filesystem::path FolderFromEnvironment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

std::vector<LidarRoute> RoutesOf(const Config& config) {
  std::vector<LidarRoute> routes(config.inlets.size());
  std::ranges::transform(config.inlets, routes.begin(),
                         [](const LidarInlet& inlet) { return LidarRoute{inlet.listen.port, inlet.sender}; });
  return routes;
}

Config ReadConfig(const YamlDocument& document) {
  Config config;
  YamlValue(document).Map([&](YamlMap& root) {
    if (const auto lidars = root.Find("lidars")) {
      config.perception.lidars.clear();
      config.inlets.clear();
      for (const YamlValue& lidar : lidars->List(1, kMaxLidars)) AddLidar(lidar, config);
    }
    ReadCameras(root, config);
    if (const auto teacher = root.Find("teacher")) ReadTeacher(*teacher, config);
    ReadVehicleAndZones(root, config.perception);
    root.Map("recording", [&](YamlMap& recording) { ReadRecording(recording, config.recording); });
    root.Map("motion", [&](YamlMap& motion) { ReadMotion(motion, config); });
    root.Map("tracking", [&](YamlMap& tracking) {
      if (const auto method = tracking.Find("association"))
        config.perception.association = static_cast<AssociationMethod>(method->Choice({"gnn", "jpda"}));
    });
    root.Map("publish", [&](YamlMap& publish) { ReadPublish(publish, config); });
    root.Map("confirm", [&](YamlMap& confirm) {
      if (const auto endpoint = confirm.Find("endpoint")) config.confirm_endpoint = ReadEndpoint(*endpoint);
    });
    if (const auto keys = root.Find("keys")) config.keys = ReadKeys(*keys);
    if (const auto folder = root.Find("state_dir")) config.state_dir = ReadFolder(*folder);
    root.Map("learning", [&](YamlMap& learning) { ReadLearning(learning, config.learning); });
    config.service = ReadService(root, config.recording.path);
  });
  config.stored = document.Store();
  SettleStateDir(config);
  return config;
}

std::vector<std::string> UseStoredModel(Config& config) {
  if (config.state_dir.empty()) return {};
  const StoredLearnedState stored = StateFolder(config.state_dir).Read();
  config.perception.model = stored.learned_state.model;
  config.perception.learning = stored.Status();
  return stored.refusals;
}

std::filesystem::path DefaultStateDir() {
  // It lists several, with colons between them, once a drop-in adds a StateDirectory=.
  const std::string systemd = FolderFromEnvironment("STATE_DIRECTORY");
  if (!systemd.empty()) return systemd.substr(0, systemd.find(':'));
  if (const auto xdg = FolderFromEnvironment("XDG_STATE_HOME"); !xdg.empty()) return xdg / "lookout";
  if (const auto home = FolderFromEnvironment("HOME"); !home.empty()) return home / ".local/state/lookout";
  return {};
}

}  // namespace lookout
