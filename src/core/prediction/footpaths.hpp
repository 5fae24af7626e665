#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

namespace lookout {

// What those who came this way before did, on average. It is nothing where nobody has.
struct Custom {
  Eigen::Vector2f swerve_m = Eigen::Vector2f::Zero();  // From the straight way, after Footpaths::kSteps.
  Eigen::Vector2f lag_m = Eigen::Vector2f::Zero();     // Of this stride behind theirs.
};

// How walkers have gone on from each place and heading, in a frame that is fixed to the ground: round a
// corner, or towards a door. Its memory is fixed, so a new place may take an old one's.
class Footpaths {
 public:
  static constexpr int kSteps = 6;

  void Add(const Eigen::Vector2d& place_m, const Eigen::Vector2f& stride_m, const Eigen::Vector2f& swerve_m);

  [[nodiscard]] Custom At(const Eigen::Vector2d& place_m, const Eigen::Vector2f& stride_m) const;

  void Forget() { ++era_; }

 private:
  static constexpr int kCellBits = 15;

  struct Cell {
    std::uint64_t key = 0;
    float weight = 0;
    Eigen::Vector2f swerves_m = Eigen::Vector2f::Zero();
    Eigen::Vector2f strides_m = Eigen::Vector2f::Zero();
  };

  // Its top bits choose the cell.
  [[nodiscard]] std::uint64_t Key(const Eigen::Array3d& node) const;

  std::vector<Cell> cells_ = std::vector<Cell>(1 << kCellBits);
  std::uint64_t era_ = 1;
};

}  // namespace lookout
