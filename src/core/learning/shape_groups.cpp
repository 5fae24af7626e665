#include "core/learning/shape_groups.hpp"

#include <array>

namespace lookout {
namespace {

constexpr auto kShapeGroups = [] {
  using namespace feature;
  return std::array{kPointCount, kNearestRange, kCovariance, kInertia, kSliceSize, kStature,
                    kStature,    kStature,      kOutline,    kOutline, kView,      kBands,
                    kSurface,    kSurface,      kLevels,     kCrown,   kCrown,     kSkyline,
                    kFlank,      kFlank,        kFace,       kFace};
}();

}  // namespace

std::vector<FeatureGroup> ShapeGroups() { return {kShapeGroups.begin(), kShapeGroups.end()}; }

const GroupSet& ShapeGroupSet() {
  static const GroupSet set = [] {
    GroupSet groups;
    for (const FeatureGroup& group : kShapeGroups) groups.set(group.first);
    return groups;
  }();
  return set;
}

}  // namespace lookout
