#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/segmentation/cluster.hpp"

namespace lookout {

// A run of features with one meaning. Stored models refer to it by name, so a group whose definition
// changes must get a new name, and the old one must stay.
struct FeatureGroup {
  std::string_view name;
  std::uint16_t first = 0;
  std::uint16_t size = 0;

  [[nodiscard]] constexpr FeatureGroup Next(std::string_view next_name, std::uint16_t next_size) const {
    return {next_name, static_cast<std::uint16_t>(first + size), next_size};
  }
};

// docs/classifier.md defines each. The first ten are f1 to f10 of Yan, "Robot Perception and Learning".
namespace feature {
constexpr FeatureGroup kPointCount{"point_count", 0, 1};
constexpr FeatureGroup kNearestRange = kPointCount.Next("nearest_range", 1);
constexpr FeatureGroup kCovariance = kNearestRange.Next("covariance", 6);
constexpr FeatureGroup kInertia = kCovariance.Next("inertia", 6);
constexpr FeatureGroup kZoneCovariance = kInertia.Next("zone_covariance", 9);
constexpr FeatureGroup kMainHistogram = kZoneCovariance.Next("main_histogram", 98);
constexpr FeatureGroup kSideHistogram = kMainHistogram.Next("side_histogram", 45);
constexpr FeatureGroup kSliceSize = kSideHistogram.Next("slice_size", 20);
constexpr FeatureGroup kIntensity = kSliceSize.Next("intensity", 27);
constexpr FeatureGroup kSliceRange = kIntensity.Next("slice_range", 10);
constexpr FeatureGroup kStature = kSliceRange.Next("stature", 3);
constexpr FeatureGroup kOutline = kStature.Next("outline", 7);
constexpr FeatureGroup kView = kOutline.Next("view", 5);
constexpr FeatureGroup kBands = kView.Next("bands", 28);
constexpr FeatureGroup kSurface = kBands.Next("surface", 4);
constexpr FeatureGroup kLevels = kSurface.Next("levels", 32);
constexpr FeatureGroup kCrown = kLevels.Next("crown", 15);
constexpr FeatureGroup kSkyline = kCrown.Next("skyline", 9);
constexpr FeatureGroup kFlank = kSkyline.Next("flank", 7);
constexpr FeatureGroup kFace = kFlank.Next("face", 5);
}  // namespace feature

constexpr std::array kFeatureGroups = {
    feature::kPointCount,     feature::kNearestRange,  feature::kCovariance,    feature::kInertia,
    feature::kZoneCovariance, feature::kMainHistogram, feature::kSideHistogram, feature::kSliceSize,
    feature::kIntensity,      feature::kSliceRange,    feature::kStature,       feature::kOutline,
    feature::kView,           feature::kBands,         feature::kSurface,       feature::kLevels,
    feature::kCrown,          feature::kSkyline,       feature::kFlank,         feature::kFace};

constexpr std::size_t kFeatureCount = kFeatureGroups.back().first + kFeatureGroups.back().size;

using Features = std::array<float, kFeatureCount>;

// A group is in the set if the bit of its first feature is.
using GroupSet = std::bitset<kFeatureCount>;

const FeatureGroup& GroupOfFeature(std::size_t index);

// Such as "covariance.2".
std::string FeatureName(std::size_t index);

// Every value is finite. The cost is bounded, since a large cluster is described by a sample of its points.
// Groups that are not wanted may be left at zero.
Features Describe(const Cluster& cluster, const GroupSet& wanted = GroupSet().set());

}  // namespace lookout
