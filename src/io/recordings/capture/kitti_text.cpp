#include "io/recordings/capture/kitti_text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <string>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "io/host/read_file.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/capture/steady_times.hpp"
#include "io/text/text_matrix.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMaxKittiTextBytes = 64 << 20;

Eigen::Isometry3d ReadTransform(const TextLines& lines, std::size_t first_word) {
  Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
  transform.affine() = ReadMatrix<3, 4>(lines, first_word);
  if (!transform.linear().isUnitary(0.01)) lines.Refuse("not a rotation and a translation, row by row");
  return transform;
}

Instant ReadTime(const TextLines& lines) {
  const auto words = lines.words();
  std::string_view seconds = words.back();
  std::time_t minute = 0;
  if (words.size() > 1) {
    lines.ExpectWords(2);
    const std::string text = fmt::format("{} {}", words[0], words[1]);
    std::tm date{};
    const char* const rest = strptime(text.c_str(), "%Y-%m-%d %H:%M:", &date);
    if (rest == nullptr) lines.Refuse("expected seconds, or a time such as 2011-09-26 13:04:32.335");
    seconds.remove_prefix(seconds.size() - std::min(seconds.size(), std::string_view(rest).size()));
    minute = timegm(&date);
  }
  const double after_s = lines.Number(seconds);
  if (const double total_s = static_cast<double>(minute) + after_s;
      minute < 0 || minute > kLatestRecording.count() || !std::isfinite(total_s) || total_s < 0 ||
      total_s > Seconds(kLatestRecording)) {
    lines.Refuse("a time must be in seconds, and lie between 1970 and 2106");
  }
  return Instant(std::chrono::seconds(minute) + FromSeconds(after_s));
}

// As in KITTI's development kit: Mercator's projection, true to scale at the first latitude.
class OxtsProjection {
 public:
  Eigen::Isometry3d PoseOf(const TextLines& lines) {
    constexpr double kEarthRadiusM = 6378137;
    const auto values = ReadMatrix<30, 1>(lines, 0);
    if (std::abs(values[0]) >= 90) lines.Refuse("the first value is no latitude");
    const double latitude_rad = Radians(values[0]);
    if (!scale_m_) scale_m_ = kEarthRadiusM * std::cos(latitude_rad);
    const Eigen::Vector3d place_m(*scale_m_ * Radians(values[1]),
                                  *scale_m_ * std::asinh(std::tan(latitude_rad)), values[2]);
    return Eigen::Translation3d(place_m) * Eigen::AngleAxisd(values[5], Eigen::Vector3d::UnitZ()) *
           Eigen::AngleAxisd(values[4], Eigen::Vector3d::UnitY()) *
           Eigen::AngleAxisd(values[3], Eigen::Vector3d::UnitX());
  }

 private:
  std::optional<double> scale_m_;
};

}  // namespace

KittiLines<Instant> ReadKittiTimes(const std::filesystem::path& file) {
  KittiLines<Instant> times;
  for (TextLines lines(file, kMaxKittiTextBytes); lines.Next();) {
    const Instant time = ReadTime(lines);
    if (!times.empty() && time <= times.rbegin()->second) lines.Refuse("not later than the time before it");
    times.emplace(lines.line_number() - 1, time);
  }
  return times;
}

KittiLines<Eigen::Isometry3d> ReadKittiPoses(const std::filesystem::path& file) {
  KittiLines<Eigen::Isometry3d> poses;
  for (TextLines lines(file, kMaxKittiTextBytes); lines.Next();) {
    poses.emplace(lines.line_number() - 1, ReadTransform(lines, 0));
  }
  return poses;
}

KittiLines<Eigen::Isometry3d> ReadKittiOxts(const std::filesystem::path& file_or_folder) {
  KittiLines<Eigen::Isometry3d> poses;
  OxtsProjection projection;
  const bool is_folder = std::filesystem::is_directory(file_or_folder);
  for (const auto& file : is_folder ? ListFiles(file_or_folder, {".txt"}) : std::vector{file_or_folder}) {
    for (TextLines lines(file, kMaxKittiTextBytes); lines.Next();) {
      poses.emplace(is_folder ? poses.size() : lines.line_number() - 1, projection.PoseOf(lines));
    }
  }
  return poses;
}

Eigen::Isometry3d ReadImuToLidar(const std::filesystem::path& file) {
  std::optional<Eigen::Matrix3d> rotation;
  std::optional<Eigen::Vector3d> shift_m;
  for (TextLines lines(file, kMaxKittiTextBytes); lines.Next();) {
    if (HasKey(lines, "Tr_imu_velo") || HasKey(lines, "Tr_imu_to_velo")) return ReadTransform(lines, 1);
    if (HasKey(lines, "R")) rotation = ReadMatrix<3, 3>(lines, 1);
    if (HasKey(lines, "T")) shift_m = ReadMatrix<3, 1>(lines, 1);
  }
  if (!rotation || !shift_m) throw InputError(file.string() + " has neither R and T nor Tr_imu_velo");
  return Eigen::Translation3d(*shift_m) * Eigen::Quaterniond(*rotation).normalized();
}

std::optional<Eigen::Isometry3d> ReadLidarToCamera(const std::filesystem::path& file) {
  for (TextLines lines(file, kMaxKittiTextBytes); lines.Next();) {
    if (HasKey(lines, "Tr")) return ReadTransform(lines, 1);
  }
  return std::nullopt;
}

KittiCamera ReadKittiCamera(const std::filesystem::path& file_or_folder) {
  const bool is_raw = std::filesystem::is_directory(file_or_folder);
  const auto optics = is_raw ? file_or_folder / kKittiOpticsFile : file_or_folder;
  const auto mount = is_raw ? file_or_folder / kKittiMountFile : file_or_folder;
  return ParseKittiCamera({optics, ReadFile(optics, kMaxKittiTextBytes)},
                          {mount, ReadFile(mount, kMaxKittiTextBytes)});
}

}  // namespace lookout
