#include "core/classification/features.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/classification/feature_tools.hpp"

namespace lookout {
namespace {

using namespace feature;

constexpr int kSliceCount = 10;
void PutHistogram(Features& features, const FeatureGroup& group, const Bins& bins) {
  const float share = 1 / static_cast<float>(bins.size());
  for (const int bin : bins) features[group.first + bin] += share;
}

using Slices = std::array<Layer, kSliceCount>;

void PutMoments(Features& features, const CentredSample& sample) {
  const float xx = sample.main_m.square().mean();
  const float xy = (sample.main_m * sample.side_m).mean();
  const float xz = (sample.main_m * sample.up_m).mean();
  const float yy = sample.side_m.square().mean();
  const float yz = (sample.side_m * sample.up_m).mean();
  const float zz = sample.up_m.square().mean();
  Put(features, kCovariance.first, std::array{xx, xy, xz, yy, yz, zz});

  std::array inertia{yy + zz, -xy, -xz, xx + zz, -yz, xx + yy};
  for (float& value : inertia) value /= 2 * (xx + yy + zz) + kTinyM * kTinyM;
  Put(features, kInertia.first, inertia);
}

// The upper half, the lower left and the lower right of the main plane.
void PutZones(Features& features, const CentredSample& sample) {
  const auto put = [&](std::size_t zone, const Column& inside) {
    const float share = 1 / std::max(inside.sum(), 1.0F);
    const Column x = inside * (sample.main_m - (inside * sample.main_m).sum() * share);
    const Column z = inside * (sample.up_m - (inside * sample.up_m).sum() * share);
    Put(features, kZoneCovariance.first + 3 * zone,
        std::array{x.square().sum() * share, (x * z).sum() * share, z.square().sum() * share});
  };
  Column upper(sample.up_m.size());
  Column right(sample.up_m.size());
  for (int i = 0; i < upper.size(); ++i) {
    upper[i] = 0.5F + std::copysign(0.5F, sample.up_m[i]);
    right[i] = 0.5F + std::copysign(0.5F, sample.main_m[i]);
  }
  put(0, upper);
  put(1, (1 - upper) * (1 - right));
  put(2, (1 - upper) * right);
}

void PutIntensity(Features& features, const Column& intensity) {
  constexpr int kBinCount = 25;
  PutHistogram(features, kIntensity, Bin(intensity, kBinCount));
  const float mean = intensity.mean();
  Put(features, kIntensity.first + kBinCount,
      std::array{std::sqrt((intensity - mean).square().mean()), mean});
}

void PutSlices(Features& features, const CentredSample& sample, const Slices& slices) {
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const Layer& slice = slices[i];
    if (slice.count == 0) continue;
    Put(features, kSliceSize.first + 2 * i,
        std::array{slice.Size()[Layer::kMain], slice.Size()[Layer::kSide]});
    features[kSliceRange.first + i] =
        Eigen::Vector3f(sample.distance_m + slice.Mean()[Layer::kDepth], slice.Mean()[Layer::kAcross],
                        sample.centroid_z_m + slice.up_sum_m / slice.count)
            .norm();
  }
}

// Legs, hips, chest and head; or wheels, body, windows and roof. Unlike a slice, a band is thick enough to
// hold a ring of a sparse lidar.
void PutBands(Features& features, const Slices& slices, const Layer& whole) {
  constexpr std::array<std::size_t, 5> kBounds = {0, 3, 6, 9, kSliceCount};
  for (std::size_t i = 0; i + 1 < kBounds.size(); ++i) {
    const Layer band = Merge(std::span(slices).subspan(kBounds[i], kBounds[i + 1] - kBounds[i]));
    if (band.count == 0) continue;
    const Eigen::Array4f size_m = band.Size();
    const std::array values{band.count / whole.count,
                            size_m[Layer::kAcross],
                            size_m[Layer::kDepth],
                            size_m[Layer::kMain] / (whole.Size()[Layer::kMain] + kTinyM),
                            band.least_m[Layer::kDepth] - whole.least_m[Layer::kDepth],
                            band.Mean()[Layer::kSide],
                            std::abs(band.Mean()[Layer::kMain])};
    Put(features, kBands.first + values.size() * i, values);
  }
}

// Beams stop at the skin of a solid thing, but go some way into foliage.
void PutSurface(Features& features, const CentredSample& sample, const Column& height) {
  constexpr int kColumns = 8;
  constexpr int kRows = 6;
  const Column across = Spread(sample.across_m);
  const Bins cell_of = Bin(height, kRows) * kColumns + Bin(across, kColumns);
  using Cells = Eigen::Array<float, kColumns * kRows, 1>;
  Cells nearest_m = Cells::Constant(std::numeric_limits<float>::max());
  Cells counts = Cells::Zero();
  for (int i = 0; i < cell_of.size(); ++i) {
    nearest_m[cell_of[i]] = std::min(nearest_m[cell_of[i]], sample.depth_m[i]);
    counts[cell_of[i]] += 1;
  }
  const Column behind_m = sample.depth_m - nearest_m(cell_of);
  const float filled = counts.min(1.0F).sum();
  const float compared = std::max(static_cast<float>(cell_of.size()) - filled, 1.0F);
  const Column off_centre = (2 * across - 1).square();
  Put(features, kSurface.first,
      std::array{behind_m.sum() / compared, behind_m.min(0.1F).sum() / compared, filled / (kColumns * kRows),
                 (off_centre * sample.depth_m).mean()});
}

void PutContext(Features& features, const Cluster& cluster, const CentredSample& sample, const Slices& slices,
                const Layer& whole) {
  const float top_m = cluster.top_m - cluster.ground_m;
  const float height_m = cluster.top_m - cluster.bottom_m;
  Put(features, kStature.first, std::array{top_m, cluster.bottom_m - cluster.ground_m, height_m});

  const OrientedBox& box = cluster.box;
  Put(features, kOutline.first,
      std::array{box.length_m, box.width_m, whole.Size()[Layer::kAcross], whole.Size()[Layer::kDepth],
                 box.length_m / top_m, box.width_m / (box.length_m + kTinyM),
                 cluster.is_piece ? 1.0F : 0.0F});

  const auto filled = std::ranges::count_if(slices, [](const Layer& slice) { return slice.count > 0; });
  Put(features, kView.first,
      std::array{-cluster.ground_m, cluster.top_m / sample.distance_m, cluster.bottom_m / sample.distance_m,
                 sample.obliquity, static_cast<float>(filled)});
}

}  // namespace

const FeatureGroup& GroupOfFeature(std::size_t index) {
  return *std::ranges::find_if(
      kFeatureGroups, [&](const FeatureGroup& each) { return index < std::size_t{each.first} + each.size; });
}

std::string FeatureName(std::size_t index) {
  const FeatureGroup& group = GroupOfFeature(index);
  return std::string(group.name) + '.' + std::to_string(index - group.first);
}

Features Describe(const Cluster& cluster, const GroupSet& wanted) {
  Features features{};
  if (cluster.points.empty()) return features;

  // It takes detail to tell a person from a post. Most points belong to larger things, which need less.
  constexpr float kLongestRiderM = 2.2F;
  const CentredSample sample(cluster.points,
                             CentredSample::kMaxPoints / (cluster.box.length_m < kLongestRiderM ? 1 : 2));
  const Column height = Spread(sample.up_m);
  const Slices slices = Slice<kSliceCount>(sample, Bin(height, kSliceCount));
  const Layer whole = Merge(slices);

  features[kPointCount.first] = static_cast<float>(cluster.points.size());
  features[kNearestRange.first] =
      std::sqrt(((sample.depth_m + sample.distance_m).square() + sample.across_m.square() +
                 (sample.up_m + sample.centroid_z_m).square())
                    .minCoeff());
  PutMoments(features, sample);
  if (wanted[kZoneCovariance.first]) PutZones(features, sample);
  if (wanted[kMainHistogram.first]) {
    PutHistogram(features, kMainHistogram, Bin(height, 14) * 7 + Bin(Spread(sample.main_m), 7));
  }
  if (wanted[kSideHistogram.first]) {
    PutHistogram(features, kSideHistogram, Bin(height, 9) * 5 + Bin(Spread(sample.side_m), 5));
  }
  if (wanted[kSliceSize.first] || wanted[kSliceRange.first]) PutSlices(features, sample, slices);
  if (wanted[kIntensity.first]) PutIntensity(features, sample.intensity);
  PutContext(features, cluster, sample, slices, whole);
  PutBands(features, slices, whole);
  PutSurface(features, sample, height);
  PutProfiles(features, cluster, sample, whole);

  for (float& value : features) value = std::isfinite(value) ? value : 0;
  return features;
}

}  // namespace lookout
