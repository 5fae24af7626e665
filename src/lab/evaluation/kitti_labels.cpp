#include "lab/evaluation/kitti_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/geometry/angles.hpp"
#include "lab/evaluation/label_files.hpp"

namespace lookout {
namespace {

constexpr std::size_t kObjectWords = 15;

Eigen::Vector3f ForwardLeftUp(const Eigen::Vector3f& right_down_forward) {
  return {right_down_forward.z(), -right_down_forward.x(), -right_down_forward.y()};
}

Eigen::AlignedBox2d ReadPictureBox(const TextLines& lines, std::size_t first) {
  return {Eigen::Vector2d(FiniteNumber(lines, first), FiniteNumber(lines, first + 1)),
          Eigen::Vector2d(FiniteNumber(lines, first + 2), FiniteNumber(lines, first + 3))};
}

// Height, width, length, the middle of the bottom face, and the turn about the camera's y.
UprightBox ReadCameraBox(const TextLines& lines, std::size_t first) {
  UprightBox box{.centre_m = ForwardLeftUp(FiniteVector(lines, first + 3)),
                 .size_m = FiniteVector(lines, first).reverse(),
                 .heading_rad = WrapAngle(-FiniteNumber(lines, first + 6) - Radians(90.0F))};
  if (box.size_m.minCoeff() <= 0) lines.Refuse("a box's height, width and length must be above 0");
  box.centre_m.z() += box.size_m.z() / 2;
  return box;
}

KittiLabel ReadObjectWords(const TextLines& lines, std::size_t first) {
  KittiLabel label{.line_number = lines.line_number(),
                   .type = std::string(lines.words()[first]),
                   .truncation = FiniteNumber(lines, first + 1),
                   .occlusion = FiniteNumber(lines, first + 2),
                   .picture_px = ReadPictureBox(lines, first + 4)};
  if (label.IsDontCare()) return label;
  if (!IsKittiType(label.type)) {
    lines.Refuse(fmt::format("{:?} is none of KITTI's types, such as Car, Pedestrian, Cyclist or Misc",
                             label.type.substr(0, 30)));
  }
  label.box = ReadCameraBox(lines, first + 8);
  return label;
}

KittiLabel ReadTrackingWords(const TextLines& lines) {
  KittiLabel label = ReadObjectWords(lines, 2);
  label.frame = WholeNumber(lines, 0, 0, kMaxFrameNumber);
  label.track = WholeNumber(lines, 1, -1, std::numeric_limits<int>::max());
  return label;
}

KittiLabel ReadDetectionWords(const TextLines& lines) {
  if (lines.words().size() == kObjectWords + 3) {
    KittiLabel label = ReadTrackingWords(lines);
    label.score = FiniteNumber(lines, kObjectWords + 2);
    return label;
  }
  constexpr std::array kTypes{"Pedestrian", "Car", "Cyclist"};
  lines.ExpectWords(kObjectWords);
  return {.line_number = lines.line_number(),
          .frame = WholeNumber(lines, 0, 0, kMaxFrameNumber),
          .type = kTypes[WholeNumber(lines, 1, 1, kTypes.size()) - 1],
          .picture_px = ReadPictureBox(lines, 2),
          .box = ReadCameraBox(lines, 7),
          .score = FiniteNumber(lines, 6)};
}

template <typename ReadLine>
std::vector<KittiLabel> ReadLabelLines(const std::filesystem::path& file, char separator, ReadLine read) {
  std::vector<KittiLabel> labels;
  std::map<int, std::size_t> boxes_by_frame;
  for (TextLines lines(file, kMaxLabelBytes, separator); lines.Next();) {
    labels.push_back(read(lines));
    if (++boxes_by_frame[labels.back().frame] > kMaxBoxesInFrame) {
      lines.Refuse(fmt::format("more than {} boxes in a frame", kMaxBoxesInFrame));
    }
  }
  return labels;
}

}  // namespace

std::vector<KittiLabel> ReadKittiObjectLabels(const std::filesystem::path& file) {
  int rows = 0;
  return ReadLabelLines(file, ' ', [&](const TextLines& lines) {
    lines.ExpectWords(kObjectWords);
    KittiLabel label = ReadObjectWords(lines, 0);
    label.track = rows++;
    return label;
  });
}

std::vector<KittiLabel> ReadKittiTrackingLabels(const std::filesystem::path& file) {
  std::set<std::pair<int, int>> seen;
  return ReadLabelLines(file, ' ', [&](const TextLines& lines) {
    lines.ExpectWords(kObjectWords + 2);
    KittiLabel label = ReadTrackingWords(lines);
    if (!label.IsDontCare() && !seen.emplace(label.frame, label.track).second) {
      lines.Refuse(fmt::format("track {} is in frame {} twice", label.track, label.frame));
    }
    return label;
  });
}

std::vector<KittiLabel> ReadKittiDetections(const std::filesystem::path& file) {
  return ReadLabelLines(file, ',', ReadDetectionWords);
}

bool IsKittiType(std::string_view type) {
  constexpr std::array<std::string_view, 6> kUndecided{"Truck",  "Tram",           "Misc",
                                                       "Person", "Person_sitting", "Person (sitting)"};
  return KindOfKittiType(type) || std::ranges::find(kUndecided, type) != kUndecided.end();
}

std::optional<Kind> KindOfKittiType(std::string_view type) {
  if (type == "Car" || type == "Van") return Kind::kVehicle;
  if (type == "Pedestrian") return Kind::kPedestrian;
  if (type == "Cyclist") return Kind::kCyclist;
  return std::nullopt;
}

// The heading stays, as KITTI's own sets have it: the two frames' axes differ by less than a degree.
UprightBox InLidarFrame(UprightBox box, const KittiCamera& camera) {
  const Eigen::Vector3d right_down_forward(-box.centre_m.y(), -box.centre_m.z(), box.centre_m.x());
  box.centre_m = (camera.from_lidar.inverse() * right_down_forward).cast<float>();
  return box;
}

UprightBox InCameraFrame(UprightBox box, const KittiCamera& camera) {
  box.centre_m = ForwardLeftUp((camera.from_lidar * box.centre_m.cast<double>()).cast<float>());
  return box;
}

}  // namespace lookout
