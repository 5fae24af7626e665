#include "lab/evaluation/detection_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lookout {

Tally& Tally::operator+=(const Tally& other) {
  right += other.right;
  wrong += other.wrong;
  missed += other.missed;
  return *this;
}

double Mean(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return Ratio(sum, count);
}

double Quantile(std::vector<double> values, double part) {
  if (values.empty()) return NAN;

  const double place = part * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  const auto above = std::min_element(below + 1, values.end());
  return above == values.end() ? *below : std::lerp(*below, *above, place - std::floor(place));
}

double MacroF1(std::span<const Tally> classes) {
  std::vector<double> scores;
  for (const Tally& tally : classes) {
    if (tally.right + tally.missed > 0) scores.push_back(tally.F1());
  }
  return Mean(scores);
}

std::vector<Xy> PrecisionByRecall(std::vector<RankedDetection> detections, std::size_t truth_count) {
  constexpr std::size_t kLevels = 40;
  if (truth_count == 0) return {};
  std::ranges::sort(detections, std::greater{}, &RankedDetection::score);
  std::vector<Xy> curve(kLevels);
  for (std::size_t level = 0; level < kLevels; ++level)
    curve[level][0] = static_cast<float>(level + 1) / kLevels;
  std::size_t right = 0;
  for (std::size_t i = 0; i < detections.size(); ++i) {
    right += detections[i].is_right ? 1 : 0;
    // No threshold parts equal scores.
    if (i + 1 < detections.size() && detections[i + 1].score == detections[i].score) continue;
    for (std::size_t level = 0; level < std::min(kLevels, right * kLevels / truth_count); ++level) {
      curve[level][1] = std::max(curve[level][1], static_cast<float>(right) / static_cast<float>(i + 1));
    }
  }
  return curve;
}

double AveragePrecision(const std::vector<RankedDetection>& detections, std::size_t truth_count) {
  std::vector<double> precisions;
  for (const auto& [recall, precision] : PrecisionByRecall(detections, truth_count)) {
    precisions.push_back(precision);
  }
  return 100 * Mean(precisions);
}

}  // namespace lookout
