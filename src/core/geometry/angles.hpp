#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>

namespace lookout {

template <std::floating_point T>
constexpr T kFullTurn = 2 * std::numbers::pi_v<T>;

template <std::floating_point T>
constexpr T Radians(T degrees) {
  return degrees * (std::numbers::pi_v<T> / 180);
}

template <std::floating_point T>
constexpr T Degrees(T radians) {
  return radians * (180 / std::numbers::pi_v<T>);
}

// Grows with the bearing from 0 at -y to 1, at a rate that varies by a factor of two, and needs no
// arctangent.
inline float TurnFraction(float x_m, float y_m) {
  const float rise = y_m / (std::abs(x_m) + std::abs(y_m) + std::numeric_limits<float>::min());
  return 0.5F - std::copysign(0.25F - rise / 4, x_m);
}

// The same direction, within [-pi, pi].
template <std::floating_point T>
T WrapAngle(T radians) {
  return radians - kFullTurn<T> * std::rint(radians / kFullTurn<T>);
}

}  // namespace lookout
