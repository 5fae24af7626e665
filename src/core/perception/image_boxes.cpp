#include "core/perception/image_boxes.hpp"

#include <algorithm>

namespace lookout {
namespace {

// Whoever stands beside a bicycle reaches down to the ground, as it does, and mostly further.
bool IsAstride(const Eigen::AlignedBox2f& person, const Eigen::AlignedBox2f& wheels) {
  const Eigen::Vector2f middle = person.center();
  return middle.x() > wheels.min().x() && middle.x() < wheels.max().x() && middle.y() < wheels.center().y() &&
         person.max().y() > wheels.min().y() && person.max().y() < wheels.max().y() &&
         wheels.sizes().y() > person.sizes().y() / 3;
}

}  // namespace

const char* WhyUnusable(const ImageBoxes& found) {
  constexpr Duration kMostClockError = std::chrono::milliseconds(20);
  if (found.captured > found.arrival + kMostClockError) return "their stamp is in the future";
  if (found.captured < found.arrival - ImageBoxes::kMaxAge)
    return "they came more than 500 ms after their stamp";
  const bool all_sound = std::ranges::all_of(found.boxes, [](const ImageBox& box) {
    constexpr float kFarthestPx = 1e6F;
    const auto least = box.bounds_px.min().array();
    const auto most = box.bounds_px.max().array();
    return (least > -kFarthestPx && least < most && most < kFarthestPx).all() && box.probability > 0 &&
           box.probability <= 1;
  });
  return all_sound ? nullptr : "a box is empty or not finite, or its probability is not above 0 and up to 1";
}

void JoinRiders(ImageBoxes& found) {
  for (const ImageBox& wheels : found.boxes) {
    if (wheels.label != BoxLabel::kTwoWheeler) continue;
    ImageBox* rider = nullptr;
    for (ImageBox& box : found.boxes) {
      if (box.label != BoxLabel::kPerson || !IsAstride(box.bounds_px, wheels.bounds_px)) continue;
      if (rider == nullptr || IntersectionOverUnion(box.bounds_px, wheels.bounds_px) >
                                  IntersectionOverUnion(rider->bounds_px, wheels.bounds_px)) {
        rider = &box;
      }
    }
    if (rider == nullptr) continue;
    rider->label = BoxLabel::kCyclist;
    rider->bounds_px.extend(wheels.bounds_px);
  }
}

}  // namespace lookout
