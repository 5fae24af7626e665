#include "core/prediction/footpaths.hpp"

#include <cmath>
#include <numbers>

namespace lookout {
namespace {

constexpr int kFootpathHeadings = 8;

// Who is slower has no heading to speak of.
constexpr float kShortestStrideM = 0.12F;

// A few passers-by count for little, and after many the old ones fade.
constexpr float kDoubtWeight = 3;
constexpr float kMostCellWeight = 50;

// There is a node at each whole value: one a metre, for each heading.
Eigen::Array3d AmongNodes(const Eigen::Vector2d& place_m, const Eigen::Vector2f& stride_m) {
  const double turns = std::atan2(stride_m.y(), stride_m.x()) / (2 * std::numbers::pi);
  return {place_m.x(), place_m.y(), (turns + 1) * kFootpathHeadings};
}

}  // namespace

std::uint64_t Footpaths::Key(const Eigen::Array3d& node) const {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const Eigen::Array<std::int64_t, 3, 1> whole = node.cast<std::int64_t>();
  std::uint64_t key = era_ * kGoldenRatio;
  for (const std::int64_t part : {whole.x(), whole.y(), whole.z() % kFootpathHeadings})
    key = ((key ^ (key >> 32)) + static_cast<std::uint64_t>(part)) * kGoldenRatio;
  return key;
}

// It is shared among the eight nodes around, so that reading needs only one.
void Footpaths::Add(const Eigen::Vector2d& place_m, const Eigen::Vector2f& stride_m,
                    const Eigen::Vector2f& swerve_m) {
  if (stride_m.norm() < kShortestStrideM) return;
  const Eigen::Array3d where = AmongNodes(place_m, stride_m);
  for (int corner = 0; corner < 8; ++corner) {
    const Eigen::Array3d node =
        where.floor() + Eigen::Array3i(corner & 1, (corner >> 1) & 1, corner >> 2).cast<double>();
    const std::uint64_t key = Key(node);
    Cell& cell = cells_[key >> (64 - kCellBits)];
    if (cell.key != key) cell = {key};
    const auto share = static_cast<float>((1 - (node - where).abs()).prod());
    const float kept = 1 - share / kMostCellWeight;
    cell.weight = kept * cell.weight + share;
    cell.swerves_m = kept * cell.swerves_m + share * swerve_m;
    cell.strides_m = kept * cell.strides_m + share * stride_m;
  }
}

Custom Footpaths::At(const Eigen::Vector2d& place_m, const Eigen::Vector2f& stride_m) const {
  const std::uint64_t key = Key(AmongNodes(place_m, stride_m).rint());
  const Cell& cell = cells_[key >> (64 - kCellBits)];
  if (cell.key != key || stride_m.norm() < kShortestStrideM) return {};
  const float weight = cell.weight + kDoubtWeight;
  return {cell.swerves_m / weight, (cell.strides_m - cell.weight * stride_m) / weight};
}

}  // namespace lookout
