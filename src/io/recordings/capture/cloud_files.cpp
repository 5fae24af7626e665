#include "io/recordings/capture/cloud_files.hpp"

#include <algorithm>
#include <utility>

#include "io/recordings/capture/cloud_formats.hpp"
#include "io/recordings/capture/folder_listing.hpp"

namespace lookout {

CloudFiles::CloudFiles(std::vector<CloudFile> files, std::vector<std::string> warnings)
    : files_(std::move(files)), warnings_(std::move(warnings)) {
  std::size_t most_points = 0;
  for (const CloudFile& file : files_) {
    if (HasExtension(file.path, {".bin"})) most_points = std::max(most_points, CountBinPoints(file.path));
  }
  points_.reserve(most_points + 1);
}

std::optional<Input> CloudFiles::Next() {
  if (next_ == files_.size()) return std::nullopt;
  CloudFile& file = files_[next_];
  if (const auto odometry = std::exchange(file.odometry, std::nullopt)) return *odometry;
  (HasExtension(file.path, {".bin"}) ? ReadBinCloud : ReadPcdCloud)(file.path, points_);
  ++next_;
  return Cloud{.points = points_, .time = file.time, .lidar = file.lidar};
}

double CloudFiles::FractionRead() const {
  return static_cast<double>(next_) / static_cast<double>(files_.size());
}

}  // namespace lookout
