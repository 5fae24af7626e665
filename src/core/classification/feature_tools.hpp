#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "core/classification/centred_sample.hpp"
#include "core/classification/features.hpp"

// What the sources that compute features share.
namespace lookout::feature {

using Column = CentredSample::Column;
using Bins = Eigen::Array<int, Eigen::Dynamic, 1, Eigen::ColMajor, CentredSample::kMaxPoints>;

constexpr float kTinyM = 1e-3F;  // Far below a lidar's noise. Keeps quotients finite.

template <std::size_t Size>
void Put(Features& features, std::size_t first, const std::array<float, Size>& values) {
  std::ranges::copy(values, features.begin() + first);
}

// Each value's place between the least and the greatest, from 0 to 1.
inline Column Spread(const Column& values) {
  const float least = values.minCoeff();
  return (values - least) * (1 / (values.maxCoeff() - least + kTinyM));
}

// Also for NaN, the result is a valid bin.
inline Bins Bin(const Column& fractions, int bin_count) {
  Bins bins(fractions.size());
  const auto scale = static_cast<float>(bin_count);
  for (int i = 0; i < bins.size(); ++i) {
    bins[i] = static_cast<int>(std::min(scale - 1, std::max(0.0F, fractions[i] * scale)));
  }
  return bins;
}

// The points of one or more horizontal slices.
struct Layer {
  enum Axis : std::uint8_t { kMain, kSide, kAcross, kDepth };

  Eigen::Array4f least_m = Eigen::Array4f::Constant(std::numeric_limits<float>::max());
  Eigen::Array4f greatest_m = Eigen::Array4f::Constant(std::numeric_limits<float>::lowest());
  Eigen::Array4f sum_m = Eigen::Array4f::Zero();
  float up_sum_m = 0;
  float count = 0;

  void Add(const Eigen::Array4f& point_m, float up_m) {
    least_m = least_m.min(point_m);
    greatest_m = greatest_m.max(point_m);
    sum_m += point_m;
    up_sum_m += up_m;
    count += 1;
  }

  void Add(const Layer& other) {
    least_m = least_m.min(other.least_m);
    greatest_m = greatest_m.max(other.greatest_m);
    sum_m += other.sum_m;
    up_sum_m += other.up_sum_m;
    count += other.count;
  }

  [[nodiscard]] Eigen::Array4f Size() const { return greatest_m - least_m; }
  [[nodiscard]] Eigen::Array4f Mean() const { return sum_m / count; }
};

template <std::size_t Count>
std::array<Layer, Count> Slice(const CentredSample& sample, const Bins& slice_of) {
  std::array<Layer, Count> slices;
  for (int i = 0; i < slice_of.size(); ++i) {
    slices[slice_of[i]].Add({sample.main_m[i], sample.side_m[i], sample.across_m[i], sample.depth_m[i]},
                            sample.up_m[i]);
  }
  return slices;
}

inline Layer Merge(std::span<const Layer> slices) {
  Layer merged;
  for (const Layer& slice : slices) merged.Add(slice);
  return merged;
}

// The groups from `levels` on.
void PutProfiles(Features& features, const Cluster& cluster, const CentredSample& sample, const Layer& whole);

}  // namespace lookout::feature
