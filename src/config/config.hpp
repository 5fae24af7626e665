#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "config/yaml_document.hpp"
#include "perception/options.hpp"

namespace lookout {

constexpr const char* kDefaultEndpoint = "tcp://127.0.0.1:7400";

struct ListenAddress {
  std::string host = "0.0.0.0";  // IPv4, in numbers.
  std::uint16_t port = 2368;     // 0 stands for any free one.

  bool operator==(const ListenAddress&) const = default;
};

// All that a user can set. The defaults work.
struct Config {
  PerceptionOptions perception;
  std::vector<ListenAddress> listen{1};  // By lidar.
  std::string endpoint = kDefaultEndpoint;
  std::filesystem::path state_dir;  // Empty for none.
};

// Also loads the model in the state folder, if there is one. Throws InputError.
Config ReadConfig(const YamlDocument& document, const std::filesystem::path& default_state_dir = {});

}  // namespace lookout
