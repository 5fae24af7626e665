#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/learning/method.hpp"
#include "core/perception/options.hpp"
#include "io/config/key_options.hpp"
#include "io/config/service_options.hpp"
#include "io/text/yaml_document.hpp"
#include "sensors/camera/video/camera_options.hpp"
#include "sensors/lidars/lidar_router.hpp"

namespace lookout {

constexpr const char* kDefaultEndpoint = "tcp://127.0.0.1:7400";

struct ListenAddress {
  std::string host = "0.0.0.0";  // IPv4, in numbers.
  std::uint16_t port = 2368;     // 0 stands for any free one.

  bool operator==(const ListenAddress&) const = default;
};

// Where one lidar's packets come in.
struct LidarInlet {
  ListenAddress listen;
  std::optional<std::uint32_t> sender{};  // IPv4, in the host's byte order.
  std::optional<std::uint16_t> position_port{};

  // Lidars that name their senders may share even a port that is yet to be chosen.
  [[nodiscard]] bool SharesPortWith(const LidarInlet& other) const {
    return listen == other.listen && (listen.port != 0 || (sender && other.sender));
  }
};

struct RecordingOptions {
  std::filesystem::path path;               // Empty for no recording.
  bool is_one_file = false;                 // Else a folder of rotated files.
  std::uint64_t max_bytes = 4'000'000'000;  // Of a folder's files together.
};

// What viewers are sent.
struct StreamOptions {
  std::uint16_t port = 0;  // 0 stands for any free one.
  bool has_images = false;
};

struct LearningOptions {
  bool enabled = true;
  Method method = Method::kForest;
};

struct TeacherOptions {
  std::filesystem::path model;  // Empty for none.
  bool is_external = false;
  std::string endpoint = "tcp://127.0.0.1:7402";
  std::string frames_endpoint;  // Empty for none.
  Duration frame_period = std::chrono::milliseconds(500);

  [[nodiscard]] bool exists() const { return is_external || !model.empty(); }
};

// All that a user can set. The defaults work.
struct Config {
  PerceptionOptions perception;
  std::vector<LidarInlet> inlets{1};  // By lidar.
  std::vector<CameraOptions> cameras;
  TeacherOptions teacher;
  std::string endpoint = kDefaultEndpoint;
  std::string odometry_endpoint = "tcp://127.0.0.1:7401";
  std::string confirm_endpoint;     // For other computers. Empty for none.
  std::filesystem::path state_dir;  // Empty for none.
  bool names_state_dir = false;     // Else it is a default.
  // It came with a recording, whose models take the place of a state folder.
  bool uses_recorded_models = false;
  LearningOptions learning;
  RecordingOptions recording;
  StreamOptions stream;
  std::uint16_t grid_port = 0;  // 0 stands for any free one.
  KeyOptions keys;
  ServiceOptions service;

  // From which all of the above can be read again, on any computer.
  StoredYaml stored;
};

// By port number, as for a capture.
std::vector<LidarRoute> RoutesOf(const Config& config);

// Throws InputError.
Config ReadConfig(const YamlDocument& document);

// Sets the model to the newest good one in the state folder, if there is one, and writes nothing there.
// Returns warnings for the user.
std::vector<std::string> UseStoredModel(Config& config);

// systemd's, else the user's. Empty if the environment names neither.
std::filesystem::path DefaultStateDir();

}  // namespace lookout
