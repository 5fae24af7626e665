#pragma once

namespace lookout {

// Makers give accelerations in multiples of standard gravity.
constexpr float kMps2PerG = 9.80665F;

}  // namespace lookout
