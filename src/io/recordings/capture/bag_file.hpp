#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace lookout {

// Message types by topic.
using BagTopics = std::map<std::string, std::string>;

constexpr std::string_view kVelodyneScanType = "velodyne_msgs/msg/VelodyneScan";

// One file of a ROS 2 bag. What is cut short or damaged is read up to there.
class BagFile {
 public:
  struct Scan {
    std::string_view topic;
    Duration logged;  // Since the Unix epoch.
    std::span<const std::byte> data;
  };

  virtual ~BagFile() = default;

  virtual BagTopics Topics() = 0;

  // The next VelodyneScan in the order of writing, valid until the next call.
  virtual std::optional<Scan> Next() = 0;

  [[nodiscard]] virtual double FractionRead() const = 0;

  // At the end: why it could not be read whole.
  [[nodiscard]] virtual std::optional<std::string> Warning() const = 0;
};

std::unique_ptr<BagFile> OpenMcapBagFile(const std::filesystem::path& path);
std::unique_ptr<BagFile> OpenSqliteBagFile(const std::filesystem::path& path);

}  // namespace lookout
