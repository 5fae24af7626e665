#pragma once

#include <cstdint>

#include "lab/simulation/body_builder.hpp"

namespace lookout {

// A saloon, a hatchback, an estate or a pickup of the usual car's size, with proportions that `variant`
// decides.
void SculptStyledCar(const BodyBuilder& builder, const Material& paint, std::uint32_t variant);

}  // namespace lookout
