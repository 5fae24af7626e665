#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/input_error.hpp"
#include "core/tracking/tracker.hpp"
#include "io/recordings/capture/cloud_files.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/evaluation/kitti_mot.hpp"

namespace lookout {
namespace {

struct KittiDrive {
  KittiCamera camera;
  std::vector<PlanarPose> poses;  // The lidar's, by frame.
  std::vector<KittiLabel> truth;
};

void ExpectPoses(std::span<const KittiLabel> labels, const std::filesystem::path& file,
                 std::size_t pose_count) {
  for (const KittiLabel& label : labels) {
    if (std::cmp_greater_equal(label.frame, pose_count)) {
      throw InputError(
          fmt::format("{}:{}: frame {} has no line in oxts", file.string(), label.line_number, label.frame));
    }
  }
}

KittiDrive ReadKittiDrive(const std::filesystem::path& set, const std::string& file_name) {
  const auto calibration = set / "calib" / file_name;
  const auto labels = set / "label_02" / file_name;
  const auto oxts = set / "oxts" / file_name;
  KittiDrive drive{
      .camera = ReadKittiCamera(calibration), .poses = {}, .truth = ReadKittiTrackingLabels(labels)};
  const Eigen::Isometry3d lidar_to_imu = ReadImuToLidar(calibration).inverse();
  const auto imu_poses = ReadKittiOxts(oxts);
  for (const auto& [line, imu_pose] : imu_poses) {
    if (line != drive.poses.size()) {
      throw InputError(fmt::format("{}:{}: this frame has no pose", oxts.string(), drive.poses.size() + 1));
    }
    const Eigen::Isometry3d pose = imu_pose * lidar_to_imu;
    drive.poses.push_back({(pose.translation() - imu_poses.begin()->second.translation()).head<2>(),
                           std::atan2(pose(1, 0), pose(0, 0))});
  }
  ExpectPoses(drive.truth, labels, drive.poses.size());
  return drive;
}

// What of the box is in the picture.
Eigen::AlignedBox2d InPicturePx(const UprightBox& box, const KittiCamera& camera) {
  constexpr double kNearestM = 0.1;
  Eigen::AlignedBox2d bounds_px;
  for (const Eigen::Vector2f& corner_m : box.Corners()) {
    for (const float z_m : {box.BottomM(), box.BottomM() + box.size_m.z()}) {
      const Eigen::Vector4d place_m(-corner_m.y(), -z_m, std::max<double>(corner_m.x(), kNearestM), 1);
      bounds_px.extend((camera.projection * place_m).hnormalized());
    }
  }
  return bounds_px.intersection(
      {Eigen::Vector2d(0, 0), Eigen::Vector2d(kKittiPictureWidthPx, kKittiPictureHeightPx)});
}

std::vector<KittiLabel> TrackDetections(const KittiDrive& drive, std::span<const KittiLabel> detections,
                                        const std::string& type, AssociationMethod association) {
  const Kind kind = KindOfKittiType(type).value_or(Kind::kUnknown);
  std::vector<std::vector<BoxDetection>> frames(drive.poses.size());
  for (const KittiLabel& detection : detections) {
    if (detection.type != type) continue;
    const UprightBox box = InLidarFrame(detection.box, drive.camera);
    frames[detection.frame].push_back(
        {{box.centre_m.head<2>(), box.size_m.x(), box.size_m.y(), box.heading_rad},
         box.BottomM(),
         box.BottomM() + box.size_m.z(),
         kind,
         detection.score});
  }
  Tracker tracker(1, association);
  std::vector<TrackReport> tracks;
  std::vector<KittiLabel> results;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    const Instant time(kCloudPeriod * frame);
    tracker.Update(BoxFrame{time, kCloudPeriod, drive.poses[frame], frames[frame]});
    tracker.Report(time, {.pose = drive.poses[frame]}, tracks);
    for (const TrackReport& track : tracks) {
      const UprightBox box = InCameraFrame(BoxOf(track), drive.camera);
      const Eigen::AlignedBox2d picture_px = InPicturePx(box, drive.camera);
      if (picture_px.isEmpty() || box.centre_m.x() <= 0) continue;
      results.push_back({.frame = frame,
                         .track = static_cast<int>(track.id),
                         .type = type,
                         .picture_px = picture_px,
                         .box = box,
                         .score = track.score});
    }
  }
  return results;
}

}  // namespace

Report EvaluateDetections(const std::filesystem::path& tracking_set, const std::filesystem::path& detections,
                          std::vector<std::string> sequences, AssociationMethod association) {
  ExpectFolder(tracking_set);
  ExpectFolder(detections);
  const auto set =
      std::filesystem::exists(tracking_set / "training") ? tracking_set / "training" : tracking_set;
  if (sequences.empty()) {
    for (const auto& file : ListFiles(set / "label_02", {".txt"})) sequences.push_back(file.stem());
  }
  if (sequences.empty()) throw InputError(tracking_set.string() + " has no label_02/*.txt");

  const std::array<std::pair<std::string, std::string>, 3> types{
      {{"Car", "car"}, {"Pedestrian", "pedestrian"}, {"Cyclist", "cyclist"}}};
  std::map<std::string, std::vector<MotSequence>> runs;
  for (const std::string& name : std::set(sequences.begin(), sequences.end())) {
    const KittiDrive drive = ReadKittiDrive(set, name + ".txt");
    for (const auto& [type, key] : types) {
      const auto file =
          (std::filesystem::exists(detections / type) ? detections / type : detections) / (name + ".txt");
      const std::vector<KittiLabel> found = ReadKittiDetections(file);
      ExpectPoses(found, file, drive.poses.size());
      runs[type].push_back({drive.truth, TrackDetections(drive, found, type, association)});
    }
  }

  ScoreTable table{.key = "detections",
                   .title = "The tracker alone, in %, at 3D IoU 0.25 and the best threshold of score",
                   .columns = {{"boxes", 0},
                               {"missed", 0},
                               {"false", 0},
                               {"switches", 0},
                               {"mota", 2},
                               {"motp", 2},
                               {"samota", 2},
                               {"unfiltered_mota", 2}},
                   .charted = "mota"};
  Plot plot{"MOTA at each threshold of score", "recall", "MOTA"};
  for (const auto& [type, key] : types) {
    const auto [unfiltered, best, samota, curve] = ScoreKittiMot(runs[type], type);
    table.rows.push_back({key,
                          {best.boxes, best.missed, best.wrong, best.switches, best.Mota(), best.Motp(),
                           samota, unfiltered.Mota()}});
    plot.curves.push_back({key, curve});
  }
  return {.title = "The tracker alone", .tables = {table}, .plots = {plot}};
}

}  // namespace lookout
