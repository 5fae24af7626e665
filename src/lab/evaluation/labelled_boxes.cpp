#include "lab/evaluation/labelled_boxes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "lab/evaluation/box_formats.hpp"
#include "lab/evaluation/kitti_labels.hpp"

namespace lookout {
namespace {

void AddKittiLabel(const KittiLabel& label, LabelledFrame& frame) {
  if (!frame.view) return;
  if (label.IsDontCare()) {
    frame.view->dont_care_px.push_back(label.picture_px);
  } else {
    frame.boxes.push_back(
        {label.track, KindOfKittiType(label.type), InLidarFrame(label.box, frame.view->camera)});
  }
}

std::vector<LabelledSequence> ReadObjectSet(const std::filesystem::path& folder) {
  std::vector<LabelledSequence> sequences;
  for (const auto& [scan, labels] : PairWithScans(folder / "label_2", ".txt", folder / "velodyne")) {
    LabelledFrame frame{.scan = scan,
                        .view = LabelledView{ReadKittiCamera(folder / "calib" / labels.filename())}};
    for (const KittiLabel& label : ReadKittiObjectLabels(labels)) AddKittiLabel(label, frame);
    sequences.push_back({scan, {std::move(frame)}});
  }
  return sequences;
}

LabelledSequence ReadTrackingSequence(const std::filesystem::path& set, const std::filesystem::path& name) {
  const auto file_name = std::filesystem::path(name) += ".txt";
  const auto file = set / "label_02" / file_name;
  NumberedFrames frames(set / "velodyne" / name, LabelledView{ReadKittiCamera(set / "calib" / file_name)});
  for (const KittiLabel& label : ReadKittiTrackingLabels(file)) {
    AddKittiLabel(label, frames.At(label.frame, file, label.line_number));
  }
  return std::move(frames).Sequence();
}

std::vector<LabelledSequence> ReadAnyBoxFormat(const std::filesystem::path& folder) {
  using std::filesystem::exists;
  if (exists(folder / "training")) return ReadAnyBoxFormat(folder / "training");
  if (exists(folder / "label_2")) return ReadObjectSet(folder);
  if (exists(folder / "label_02")) {
    std::vector<LabelledSequence> sequences;
    for (const auto& file : ListFiles(folder / "label_02", {".txt"})) {
      sequences.push_back(ReadTrackingSequence(folder, file.stem()));
    }
    return sequences;
  }
  if (exists(folder / "tracklet_labels.xml")) return {ReadRawDrive(folder)};
  if (exists(folder / "boxes.csv")) {
    const LabelledSequence table = ReadBoxTable(folder);
    if (exists(folder / "times.txt")) return {table};
    std::vector<LabelledSequence> single_scans;
    single_scans.reserve(table.frames.size());
    for (const LabelledFrame& frame : table.frames) single_scans.push_back({frame.scan, {frame}});
    return single_scans;
  }
  const auto whole = std::filesystem::canonical(folder);
  if (const auto set = whole.parent_path().parent_path(); exists(set / "label_02")) {
    return {ReadTrackingSequence(set, whole.filename())};
  }
  return {};
}

}  // namespace

bool LabelledView::Covers(const Eigen::Vector3f& place_m) const {
  const Eigen::Vector3d ray = camera.projection * (camera.from_lidar * place_m.cast<double>()).homogeneous();
  if (ray.z() <= 0) return false;
  const Eigen::Vector2d pixel = ray.hnormalized();
  return pixel.x() >= 0 && pixel.x() <= kKittiPictureWidthPx &&
         std::ranges::none_of(dont_care_px, [&](const auto& area) { return area.contains(pixel); });
}

std::vector<LabelledSequence> ReadLabelledBoxes(const std::filesystem::path& folder) {
  ExpectFolder(folder);
  std::vector<LabelledSequence> sequences = ReadAnyBoxFormat(folder);
  if (sequences.empty()) {
    throw InputError(
        fmt::format("{} has no labels in label_2, label_02, tracklet_labels.xml or boxes.csv. Of KITTI's raw "
                    "data, name one drive, such as 2011_09_26_drive_0005_sync",
                    folder.string()));
  }
  return sequences;
}

}  // namespace lookout
