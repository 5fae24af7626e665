#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"
#include "core/map/surfel.hpp"

namespace lookout {

// A return, placed in the map's frame.
struct MapPoint {
  Eigen::Vector3d place_m;
  Eigen::Vector3f sight_m;    // From its sensor to it.
  bool is_floor = false;      // It lies about where the floor does.
  bool may_be_floor = false;  // It would, if the attitude were a few degrees off.
};

// The surfaces around the vehicle, as the moments of their returns in voxels of three sizes. It has a fixed
// size, and rolls: what has not been seen for a while of driving is overwritten. Floor returns have voxels of
// their own, so that the foot of a wall makes no slope.
class SurfaceMap {
 public:
  using VoxelId = std::uint32_t;

  struct Hit {
    VoxelId voxel = 0;
    const Surfel* surfel = nullptr;  // Null for none.
    Eigen::Vector3f from_mean_m = Eigen::Vector3f::Zero();
    bool is_complete = false;  // The place needs no more returns.
    bool is_guess = false;     // It is the floor, and the return may well be of something on it.
  };

  // `capacity` is in voxels, and a power of two.
  explicit SurfaceMap(std::size_t capacity);

  void Clear();

  // The surfaces that are there so far need not prove that they stand.
  void TrustAll(Instant now) { trusted_until_ms_ = Stamp(now); }

  // `is_new_view` is false while the sensor stands, as it then only repeats itself.
  void Add(const MapPoint& point, Instant time, bool is_new_view);

  // In the smallest voxel that has a surfel which has stood for a while.
  Hit Find(const MapPoint& point);

  // A surfel that returns keep missing is begun anew.
  void Judge(VoxelId id, bool fits);
  void Erase(VoxelId id) { keys_[id] = 0; }

  [[nodiscard]] bool WasBegunBy(VoxelId id, Instant time) const {
    return static_cast<std::int32_t>(Stamp(time) - voxels_[id].first_ms) >= 0;
  }

  void Drive(double distance_m) { driven_m_ += distance_m; }

 private:
  struct Voxel {
    Surfel surfel;
    Eigen::Vector3f mean_m = Eigen::Vector3f::Zero();  // From its centre, as are the sums.
    std::uint16_t count = 0;
    std::uint16_t fitted_count = 0;
    std::uint8_t misses = 0;
    std::uint32_t first_ms = 0;
    std::uint32_t last_ms = 0;
    std::uint32_t seen_at_m = 0;  // Of driving.
    Eigen::Vector3f sum_m = Eigen::Vector3f::Zero();
    Eigen::Vector3f sights_m = Eigen::Vector3f::Zero();  // Their sum.
    std::array<float, 6> products_m2{};
  };

  struct Address {
    std::uint64_t key = 0;
    VoxelId bucket = 0;
    Eigen::Vector3f offset_m;  // From the voxel's centre.
  };

  // Stamps wrap, and only their differences count.
  static std::uint32_t Stamp(Instant time) { return time.time_since_epoch() / std::chrono::milliseconds(1); }

  [[nodiscard]] Address AddressOf(const MapPoint& point, std::size_t level) const;
  Hit FindInLayer(const MapPoint& point);
  Voxel* Held(const Address& address);
  Voxel& Claim(const Address& address, Instant time);
  [[nodiscard]] bool HasStood(const Voxel& voxel) const;
  static void Fit(Voxel& voxel, float size_m, bool is_floor);

  std::vector<std::uint64_t>
      keys_;  // 0 for none. Apart from the voxels, so that a miss costs one cache line.
  std::vector<Voxel> voxels_;
  double driven_m_ = 0;
  std::uint32_t trusted_until_ms_ = 0;
};

}  // namespace lookout
