#pragma once

#include <cmath>
#include <concepts>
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

// The same direction, within [-pi, pi].
template <std::floating_point T>
T WrapAngle(T radians) {
  return radians - kFullTurn<T> * std::rint(radians / kFullTurn<T>);
}

}  // namespace lookout
