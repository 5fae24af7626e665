#include "lab/simulation/lattice_noise.hpp"

#include <array>
#include <cstdint>

namespace lookout {
namespace {

constexpr float LatticeValue(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  std::uint32_t bits = x * 0x9E3779B1U + y * 0x85EBCA77U + z * 0xC2B2AE3DU;
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
  bits = (bits ^ (bits >> 13)) * 0x297A2D39U;
  return (static_cast<float>(bits >> 16) - 32767.5F) / 32768;
}

// Quicker than std::floor where there is no instruction for that.
int RoundDown(float value) {
  const int whole = static_cast<int>(value);
  return whole - static_cast<int>(value < static_cast<float>(whole));
}

// Each entry holds the four corners of a square in x and y, so that a cube takes two loads.
struct Lattice {
  Lattice() noexcept {
    for (std::uint32_t i = 0; i < squares.size(); ++i) {
      for (std::uint32_t corner = 0; corner < 4; ++corner) {
        squares[i][corner] = LatticeValue((i / kNoisePeriod / kNoisePeriod + corner % 2) % kNoisePeriod,
                                          (i / kNoisePeriod + corner / 2) % kNoisePeriod, i % kNoisePeriod);
      }
    }
  }

  [[nodiscard]] const Eigen::Array4f& At(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    return squares[(x % kNoisePeriod * kNoisePeriod + y % kNoisePeriod) * kNoisePeriod + z % kNoisePeriod];
  }

  std::array<Eigen::Array4f, std::size_t{kNoisePeriod} * kNoisePeriod * kNoisePeriod> squares;
};

}  // namespace

float CellNoise(const Eigen::Vector3f& place) {
  return LatticeValue(RoundDown(place.x()), RoundDown(place.y()), RoundDown(place.z()));
}

float SmoothNoise(const Eigen::Vector3f& place) {
  static const Lattice kLattice;
  const int x = RoundDown(place.x());
  const int y = RoundDown(place.y());
  const int z = RoundDown(place.z());
  const auto eased = [](float value, int whole) {
    const float part = value - static_cast<float>(whole);
    return part * part * (3 - 2 * part);
  };
  const Eigen::Array4f& below = kLattice.At(x, y, z);
  const Eigen::Array4f square = below + (kLattice.At(x, y, z + 1) - below) * eased(place.z(), z);
  const Eigen::Array2f edge = square.head<2>() + (square.tail<2>() - square.head<2>()) * eased(place.y(), y);
  return edge[0] + (edge[1] - edge[0]) * eased(place.x(), x);
}

}  // namespace lookout
