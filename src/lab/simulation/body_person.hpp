#pragma once

#include "lab/simulation/body_builder.hpp"

namespace lookout {

// Into an empty body. `phase_rad` is that of the stride. `reach` keeps the stride to the height, whatever the
// girth.
void SculptPerson(const BodyBuilder& builder, const Appearance& looks, const Articulation& articulation,
                  float phase_rad, float reach);

// 0 for somebody who stands, and 1 soon after they begin to leave that posture.
float OffTheFeet(const Eigen::Vector4f& postures);

}  // namespace lookout
