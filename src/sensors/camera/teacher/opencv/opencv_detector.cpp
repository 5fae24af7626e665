#include <algorithm>
#include <opencv2/core/utils/logger.hpp>

#include "sensors/camera/teacher/detector.hpp"
#include "sensors/camera/teacher/opencv/coco_network.hpp"

namespace lookout {
namespace {

// The whole picture; and of one so wide that squeezing it loses people, also three overlapping parts.
std::vector<cv::Rect> PartsOf(int width_px, int height_px) {
  std::vector<cv::Rect> parts{{0, 0, width_px, height_px}};
  if (width_px <= 2 * height_px) return parts;
  const int part_px = width_px * 2 / 5;
  for (int i = 0; i < 3; ++i) parts.emplace_back((width_px - part_px) * i / 2, 0, part_px, height_px);
  return parts;
}

std::vector<ImageBox> BestOfEachThing(const std::vector<ImageBox>& boxes) {
  constexpr float kMostOverlap = 0.45F;
  std::vector<cv::Rect2d> bounds;
  std::vector<float> scores;
  for (const ImageBox& box : boxes) {
    // Each label lies apart from the others, so that a rider does not suppress the bicycle.
    constexpr double kApartPx = 1e5;
    bounds.emplace_back(box.bounds_px.min().x() + kApartPx * static_cast<int>(box.label),
                        box.bounds_px.min().y(), box.bounds_px.sizes().x(), box.bounds_px.sizes().y());
    scores.push_back(box.probability);
  }
  std::vector<int> kept;
  cv::dnn::NMSBoxes(bounds, scores, 0, kMostOverlap, kept);
  std::vector<ImageBox> best(kept.size());
  std::ranges::transform(kept, best.begin(), [&](int index) { return boxes[index]; });
  return best;
}

class OpenCvDetector final : public Detector {
 public:
  explicit OpenCvDetector(const char* model) : network_(model) {}

  std::vector<ImageBox> Detect(std::span<const std::uint8_t> rgb, int width_px, int height_px) override {
    const cv::Mat picture(height_px, width_px, CV_8UC3, const_cast<std::uint8_t*>(rgb.data()));
    std::vector<ImageBox> boxes;
    for (const cv::Rect& part : PartsOf(width_px, height_px)) {
      for (ImageBox box : network_.Run(picture(part))) {
        constexpr float kEdge = 0.02F;
        Eigen::AlignedBox2f& bounds = box.bounds_px;
        const bool is_cut = (part.x > 0 && bounds.min().x() < kEdge) ||
                            (part.br().x < width_px && bounds.max().x() > 1 - kEdge);
        bounds.clamp({Eigen::Vector2f::Zero(), Eigen::Vector2f::Ones()});
        bounds.min().array() *= Eigen::Array2f(part.width, part.height);
        bounds.max().array() *= Eigen::Array2f(part.width, part.height);
        bounds.translate(Eigen::Vector2f(part.x, 0));
        if (!is_cut && bounds.sizes().minCoeff() >= 1) boxes.push_back(box);
      }
    }
    return BestOfEachThing(boxes);
  }

 private:
  CocoNetwork network_;
};

}  // namespace
}  // namespace lookout

lookout::Detector* LookoutNewDetector1(const char* model) {
  cv::setNumThreads(0);  // Only the caller's, at the caller's priority.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  return new lookout::OpenCvDetector(model);
}
