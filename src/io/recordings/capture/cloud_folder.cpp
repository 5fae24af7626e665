#include "io/recordings/capture/cloud_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/cloud_files.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/capture/kitti_text.hpp"
#include "io/recordings/capture/lines_by_file.hpp"

namespace lookout {
namespace {

using Path = std::filesystem::path;
using Poses = std::vector<Eigen::Isometry3d>;

std::vector<CloudFile> FindClouds(const Path& folder) {
  std::vector<CloudFile> clouds;
  for (const char* part : {"", "data", "velodyne_points/data", "velodyne"}) {
    for (Path& file : ListFiles(folder / part, {".bin", ".pcd"})) {
      clouds.push_back({.path = std::move(file), .time = Instant(kCloudPeriod * clouds.size())});
    }
    if (!clouds.empty()) return clouds;
  }
  throw InputError(
      fmt::format("{} holds no .bin or .pcd clouds and no .db3 or .mcap files. Of KITTI, name one drive or "
                  "sequence, such as 2011_09_26_drive_0005_sync or training/velodyne/0000",
                  folder.string()));
}

// The inertial unit keeps a beat of its own, so its poses are brought to the clouds' times.
Poses AtTimesOf(std::span<const CloudFile> clouds, const Path& oxts) {
  std::map<Instant, Eigen::Isometry3d> path;
  const auto times = ReadKittiTimes(oxts / "timestamps.txt");
  const auto measured = ReadKittiOxts(oxts / "data");
  if (times.size() != measured.size() || times.size() < 2) {
    throw InputError(fmt::format("{} has {} timestamps and {} poses; it needs as many, and two at least",
                                 oxts.string(), times.size(), measured.size()));
  }
  for (const auto& [line, time] : times) path.emplace(time, measured.at(path.size()));

  Poses poses;
  for (const CloudFile& cloud : clouds) {
    auto after = path.lower_bound(cloud.time);
    if (after == path.begin()) ++after;
    if (after == path.end()) --after;
    const auto& [from_time, from] = *std::prev(after);
    const auto& [to_time, to] = *after;
    if (cloud.time < from_time - kCloudPeriod || cloud.time > to_time + kCloudPeriod) {
      throw InputError(fmt::format("{} has no pose near the time of {}", oxts.string(), cloud.path.string()));
    }
    const double part = Seconds(cloud.time - from_time) / Seconds(to_time - from_time);
    poses.push_back(
        Eigen::Translation3d(from.translation() + part * (to.translation() - from.translation())) *
        Eigen::Quaterniond(from.linear()).slerp(part, Eigen::Quaterniond(to.linear())));
  }
  return poses;
}

// From poses of another device, to whose frame `lidar_to_device` takes the lidar's.
Poses OfLidar(Poses poses, const Eigen::Isometry3d& lidar_to_device) {
  for (Eigen::Isometry3d& pose : poses) pose = pose * lidar_to_device;
  return poses;
}

// In any fixed frame. None if the clouds come without.
Poses FindLidarPoses(const Path& scans, std::span<const CloudFile> clouds, bool has_times) {
  const Path sequence = scans.parent_path();
  const Path drive = sequence.parent_path();
  if (const auto file = FirstThatExists({scans / "poses.txt", sequence / "poses.txt",
                                         drive.parent_path() / "poses" / sequence.filename() += ".txt"})) {
    const auto calibration = FirstThatExists({sequence / "calib.txt"});
    const auto to_camera = calibration ? ReadLidarToCamera(*calibration) : std::nullopt;
    return OfLidar(LinesByFile(ReadKittiPoses(*file), clouds, "clouds", *file),
                   to_camera.value_or(Eigen::Isometry3d::Identity()));
  }
  const Path tracking_name = scans.filename() += ".txt";
  if (const auto oxts = FirstThatExists({drive / "oxts" / tracking_name})) {
    return OfLidar(LinesByFile(ReadKittiOxts(*oxts), clouds, "clouds", *oxts),
                   ReadImuToLidar(drive / "calib" / tracking_name).inverse());
  }
  if (const auto oxts = FirstThatExists({drive / "oxts/data"})) {
    const Path usual = drive.parent_path() / "calib_imu_to_velo.txt";
    return OfLidar(has_times ? AtTimesOf(clouds, drive / "oxts")
                             : LinesByFile(ReadKittiOxts(*oxts), clouds, "clouds", *oxts),
                   ReadImuToLidar(FirstThatExists({drive / usual.filename()}).value_or(usual)).inverse());
  }
  return {};
}

void AddOdometry(const Poses& lidar_poses, const Mount& mount, std::span<CloudFile> clouds) {
  const Eigen::Isometry3d to_vehicle = mount.Transform();
  const Eigen::Isometry3d to_first_vehicle = to_vehicle * lidar_poses.front().inverse();
  for (std::size_t i = 0; i < clouds.size(); ++i) {
    const Eigen::Isometry3d pose = to_first_vehicle * lidar_poses[i] * to_vehicle.inverse();
    clouds[i].odometry = {.time = clouds[i].time,
                          .arrival = clouds[i].time,
                          .pose = {pose.translation().head<2>(), std::atan2(pose(1, 0), pose(0, 0))},
                          .twist = Twist::Zero()};
  }
  // With a twist, the first pose and those after a gap are of use too.
  for (std::size_t i = 0; i < clouds.size() && clouds.size() > 1; ++i) {
    const OdometrySample& from = *clouds[i > 0 ? i - 1 : 0].odometry;
    const OdometrySample& to = *clouds[std::min(i + 1, clouds.size() - 1)].odometry;
    clouds[i].odometry->twist = TwistTo(from.pose.Inverse() * to.pose, Seconds(to.time - from.time));
  }
}

// With odometry if `mount`, that of their lidar, is given and they come with poses.
std::vector<CloudFile> ListClouds(const Path& folder, const Mount* mount) {
  std::vector<CloudFile> clouds = FindClouds(folder);
  const Path scans = std::filesystem::absolute(clouds.front().path).lexically_normal().parent_path();

  const auto times_file =
      FirstThatExists({scans / "timestamps.txt", scans / "times.txt", scans.parent_path() / "timestamps.txt",
                       scans.parent_path() / "times.txt"});
  if (times_file) {
    const std::vector<Instant> times =
        LinesByFile(ReadKittiTimes(*times_file), clouds, "clouds", *times_file);
    for (std::size_t i = 0; i < clouds.size(); ++i) clouds[i].time = times[i];
  }

  if (mount != nullptr) {
    const Poses poses = FindLidarPoses(scans, clouds, times_file.has_value());
    if (!poses.empty()) AddOdometry(poses, *mount, clouds);
  }
  return clouds;
}

// By lidar.
std::map<std::size_t, Path> LidarFolders(const Path& folder, std::size_t lidar_count) {
  std::map<std::size_t, Path> folders;
  for (std::size_t lidar = 0; lidar < kMaxLidars; ++lidar) {
    const Path own = folder / fmt::format("lidar{}", lidar);
    if (std::error_code absent; !std::filesystem::is_directory(own, absent)) continue;
    if (lidar >= lidar_count)
      throw InputError(
          fmt::format("{} is for lidars.{}, which the configuration lacks", own.string(), lidar));
    folders[lidar] = own;
  }
  if (folders.empty()) folders[0] = folder;
  return folders;
}

}  // namespace

std::unique_ptr<Recording> OpenCloudFolder(const Path& folder, const PerceptionOptions& options) {
  std::vector<CloudFile> clouds;
  bool lacks_poses = options.motion_source == MotionSource::kExternal;
  for (const auto& [lidar, own] : LidarFolders(folder, options.lidars.size())) {
    for (CloudFile& cloud : ListClouds(own, lacks_poses ? &options.lidars[lidar].segmenter.mount : nullptr)) {
      lacks_poses &= !cloud.odometry;
      cloud.lidar = lidar;
      clouds.push_back(std::move(cloud));
    }
  }
  std::ranges::stable_sort(clouds, {}, &CloudFile::time);

  std::vector<std::string> warnings;
  if (lacks_poses)
    warnings.push_back(folder.string() +
                       " comes with no poses.txt or oxts, so the lidar's own odometry was used");
  return std::make_unique<CloudFiles>(std::move(clouds), std::move(warnings));
}

}  // namespace lookout
