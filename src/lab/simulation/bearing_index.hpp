#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lookout {

// An upright box in the scene's frame, around everywhere that something can be.
struct Envelope {
  std::uint32_t item = 0;
  Eigen::Vector3f centre_m;
  Eigen::Vector2f forward;
  Eigen::Vector3f half_size_m;
};

// Lists, for each bearing from one viewpoint, what lies that way. The nearest comes first, so a ray stops at
// the front of a crowd however deep the crowd is.
class BearingIndex {
 public:
  struct Entry {
    std::uint32_t item = 0;
    float distance_m = 0;    // The least, seen from above.
    float lowest_climb = 0;  // The rays that can reach it, in metres up for each metre out.
    float highest_climb = 0;
  };

  void Build(const Eigen::Vector3f& viewpoint_m, std::span<const Envelope> envelopes);

  [[nodiscard]] std::span<const Entry> Towards(const Eigen::Vector2f& direction) const {
    return bins_[BinOf(direction)];
  }

 private:
  static constexpr std::size_t kBins = 512;

  struct Arc {
    Entry entry;
    std::size_t first_bin = 0;
    std::size_t bins = kBins;
  };

  // Rises with the bearing, though not evenly, and needs no arc tangent.
  static std::size_t BinOf(const Eigen::Vector2f& direction) {
    const float sine_like = direction.y() / (direction.cwiseAbs().sum() + 1e-20F);
    const float quarters = direction.x() < 0 ? 3 - sine_like : 1 + sine_like;
    return static_cast<std::size_t>(static_cast<int>(quarters * (kBins / 4.F))) % kBins;
  }

  static Arc ArcOf(const Envelope& envelope, const Eigen::Vector3f& viewpoint_m);

  std::vector<Arc> arcs_;
  std::vector<std::vector<Entry>> bins_{kBins};
};

}  // namespace lookout
