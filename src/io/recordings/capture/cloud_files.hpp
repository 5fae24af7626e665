#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "io/recordings/capture/recording.hpp"

namespace lookout {

// Between clouds that have no timestamps.
constexpr Duration kCloudPeriod = std::chrono::milliseconds(100);

struct CloudFile {
  std::filesystem::path path;
  Instant time{};
  std::optional<OdometrySample> odometry{};
  std::size_t lidar = 0;
};

// Plays .bin and .pcd files, each after its odometry.
class CloudFiles : public Recording {
 public:
  // Checks the size of each .bin, so that a bad one does not end a long run.
  explicit CloudFiles(std::vector<CloudFile> files, std::vector<std::string> warnings = {});

  std::optional<Input> Next() override;
  [[nodiscard]] double FractionRead() const override;
  [[nodiscard]] std::vector<std::string> Warnings() const override { return warnings_; }

  [[nodiscard]] const std::vector<CloudFile>& files() const { return files_; }

 private:
  std::vector<CloudFile> files_;
  std::vector<std::string> warnings_;
  std::size_t next_ = 0;
  std::vector<Point> points_;
};

}  // namespace lookout
