#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "capture/recording.hpp"

namespace lookout {

constexpr std::size_t kMaxCloudPoints = 8'000'000;
constexpr Duration kCloudPeriod = std::chrono::milliseconds(100);

bool IsCloudFileName(const std::filesystem::path& path);

// In name order, without hidden files. Throws if there is none.
std::vector<std::filesystem::path> ListCloudFiles(const std::filesystem::path& folder);

// KITTI's files of float32 x, y, z and intensity, played 0.1 s apart from time zero.
class CloudFiles : public Recording {
 public:
  // Checks the size of each, so that a bad file does not end a long run.
  explicit CloudFiles(std::vector<std::filesystem::path> files);

  std::optional<Input> Next() override;
  [[nodiscard]] double FractionRead() const override;

 private:
  std::vector<std::filesystem::path> files_;
  std::size_t next_ = 0;
  std::vector<Point> buffer_;  // As large as the largest cloud.
};

}  // namespace lookout
