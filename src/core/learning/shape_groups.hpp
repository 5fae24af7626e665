#pragma once

#include <vector>

#include "core/classification/features.hpp"

namespace lookout {

// What models learn from, with the more telling groups listed more often. Intensity is left out: sensors
// disagree on its scale, and a simulation on what things reflect.
std::vector<FeatureGroup> ShapeGroups();
const GroupSet& ShapeGroupSet();

inline float LengthM(const Features& features) { return features[feature::kOutline.first]; }
inline float TopM(const Features& features) { return features[feature::kStature.first]; }

}  // namespace lookout
