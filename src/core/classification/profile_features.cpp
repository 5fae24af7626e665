#include <cmath>

#include "core/classification/feature_tools.hpp"

namespace lookout::feature {
namespace {

// Layers at fixed heights above the ground, which a branch or an aerial above them does not shift.
void PutLevels(Features& features, const CentredSample& sample, const Column& above_ground_m,
               const Layer& whole) {
  constexpr int kLevelCount = 8;
  constexpr float kLevelM = 0.3F;
  const auto levels = Slice<kLevelCount>(sample, Bin(above_ground_m / (kLevelCount * kLevelM), kLevelCount));
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Layer& level = levels[i];
    if (level.count == 0) continue;
    const std::array values{level.count / whole.count, level.Size()[Layer::kAcross],
                            level.Size()[Layer::kMain],
                            level.least_m[Layer::kDepth] - whole.least_m[Layer::kDepth]};
    Put(features, kLevels.first + values.size() * i, values);
  }
}

// Head, shoulders and waist, or roof, windows and doors: the same whatever hides or joins what is lower down.
void PutCrown(Features& features, const CentredSample& sample) {
  constexpr int kLayerCount = 4;  // The last takes all the rest.
  constexpr float kLayerM = 0.24F;
  const auto layers = Slice<kLayerCount>(
      sample, Bin((sample.up_m.maxCoeff() - sample.up_m) / (kLayerCount * kLayerM), kLayerCount));
  const Layer upper = Merge(std::span(layers).first(kLayerCount - 1));
  for (std::size_t i = 0; i + 1 < kLayerCount; ++i) {
    const Layer& layer = layers[i];
    if (layer.count == 0) continue;
    const Eigen::Array4f offset_m = layer.Mean() - upper.Mean();
    const std::array values{
        layer.count / upper.count, layer.Size()[Layer::kAcross], layer.Size()[Layer::kDepth],
        layer.Size()[Layer::kAcross] / (upper.Size()[Layer::kAcross] + kTinyM), offset_m[Layer::kDepth]};
    Put(features, kCrown.first + values.size() * i, values);
  }
}

// The top of each upright strip, as the sensor sees it.
void PutSkyline(Features& features, const CentredSample& sample, const Column& above_ground_m) {
  constexpr int kStrips = 6;
  using Strips = Eigen::Array<float, kStrips, 1>;
  const Bins strip_of = Bin(Spread(sample.across_m), kStrips);
  Strips tops_m = Strips::Zero();
  for (int i = 0; i < strip_of.size(); ++i) {
    tops_m[strip_of[i]] = std::max(tops_m[strip_of[i]], above_ground_m[i]);
  }
  const Strips drops_m = tops_m.maxCoeff() - tops_m;
  std::ranges::copy(drops_m, features.begin() + kSkyline.first);
  Put(features, kSkyline.first + kStrips,
      std::array{above_ground_m.mean(), (drops_m - drops_m.reverse()).abs().mean(),
                 (drops_m.head<kStrips - 1>() - drops_m.tail<kStrips - 1>()).abs().mean()});
}

// Below its windows a vehicle is smooth and bulges towards the sensor. A wall is flat, and a hedge rough.
// This fits a parabola to what is at that height, seen from above.
void PutFlank(Features& features, const CentredSample& sample, const Column& above_ground_m) {
  constexpr int kFewestPoints = 4;
  if (above_ground_m.size() < kFewestPoints) return;
  const Column inside = above_ground_m.unaryExpr(
      [](float z_m) { return 0.5F + std::copysign(0.5F, 0.33F - std::abs(z_m - 0.62F)); });
  const float count = inside.sum();
  if (count < kFewestPoints) return;
  const auto centred = [&](const Column& values) -> Column {
    return inside * (values - (inside * values).sum() / count);
  };
  const auto slope = [](const Column& values, const Column& over) {
    return (values * over).sum() / (over.square().sum() + kTinyM * kTinyM);
  };
  const Column along_m = centred(sample.main_m);
  const Column bowed = centred(along_m.square());
  const Column bow = bowed - along_m * slope(bowed, along_m);
  const Column side_m = centred(sample.side_m);
  const Column off_line_m = side_m - along_m * slope(side_m, along_m);
  const float curvature = slope(off_line_m, bow);
  const Column off_curve_m = (off_line_m - bow * curvature).abs();
  const float spread_m = std::sqrt(along_m.square().sum() / count);
  Put(features, kFlank.first,
      std::array{spread_m, off_line_m.abs().sum() / count, off_curve_m.sum() / count,
                 off_curve_m.sum() / count / (spread_m + kTinyM), curvature * spread_m * spread_m,
                 (inside * sample.side_m).sum() / count, (inside * sample.depth_m).sum() / count});
}

// How the upright face winds, seen from above, and whether more of it may be hidden.
void PutFace(Features& features, const Cluster& cluster) {
  features[kFace.first] = cluster.stands_clear ? 1 : 0;
  const std::span<const FacePoint> face = cluster.face;
  if (face.size() < 3) return;
  float path_m = (face[1].place_m - face[0].place_m).norm();
  float kinks_m = 0;
  float longest_step_m = path_m;
  for (std::size_t i = 2; i < face.size(); ++i) {
    const Eigen::Vector2f step_m = face[i].place_m - face[i - 1].place_m;
    path_m += step_m.norm();
    longest_step_m = std::max(longest_step_m, step_m.norm());
    kinks_m += std::min((step_m - (face[i - 1].place_m - face[i - 2].place_m)).norm(), 0.3F);
  }
  const float chord_m = (face.back().place_m - face.front().place_m).norm();
  Put(features, kFace.first + 1,
      std::array{chord_m / (path_m + kTinyM), kinks_m / static_cast<float>(face.size() - 2), longest_step_m,
                 chord_m / (cluster.box.length_m + kTinyM)});
}

}  // namespace

void PutProfiles(Features& features, const Cluster& cluster, const CentredSample& sample,
                 const Layer& whole) {
  const Column above_ground_m = sample.up_m + (sample.centroid_z_m - cluster.ground_m);
  PutLevels(features, sample, above_ground_m, whole);
  PutCrown(features, sample);
  PutSkyline(features, sample, above_ground_m);
  PutFlank(features, sample, above_ground_m);
  PutFace(features, cluster);
}

}  // namespace lookout::feature
