#include "core/map/surface_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

// Each size is used out to the range at which it still holds two rings of the sparsest lidar.
constexpr std::array kVoxelSizesM{0.4F, 1.0F, 2.4F};
constexpr std::array kVoxelRangesM{10.0F, 25.0F};

constexpr std::size_t kBucketVoxels = 4;
constexpr std::uint16_t kFewestReturns = 5;
constexpr std::uint16_t kReturnsOfOneView = 24;
constexpr std::uint16_t kMostReturns = 96;  // Then it is frozen, so that it cannot creep with the pose.
constexpr std::uint32_t kStandsAfterMs = 150;
constexpr std::uint32_t kRememberedM = 150;  // Over a longer way the pose may drift too far to meet it again.

std::size_t FinestLevel(const MapPoint& point) {
  const float range_m2 = point.sight_m.squaredNorm();
  if (range_m2 > kVoxelRangesM[1] * kVoxelRangesM[1]) return 2;
  return point.is_floor || range_m2 > kVoxelRangesM[0] * kVoxelRangesM[0] ? 1 : 0;
}

}  // namespace

SurfaceMap::SurfaceMap(std::size_t capacity) : keys_(capacity), voxels_(capacity) {}

void SurfaceMap::Clear() { std::ranges::fill(keys_, 0); }

SurfaceMap::Address SurfaceMap::AddressOf(const MapPoint& point, std::size_t level) const {
  // So that neither the floor nor the first pose lies on a voxel's face.
  constexpr double kShift = 0.37;
  const Eigen::Array3d scaled = point.place_m.array() * (1.0 / kVoxelSizesM[level]) + kShift;
  const Eigen::Array3d cell = scaled.floor();
  const auto bits = [&](int axis) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cell[axis])) & 0xFFFFF;
  };
  const std::uint64_t key =
      bits(0) << 44 | bits(1) << 24 | bits(2) << 4 | (level + 1) << 1 | (point.is_floor ? 1 : 0);
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = (key ^ key >> 31) * kGoldenRatio >> 40;
  return {key, static_cast<VoxelId>(mixed & (keys_.size() - kBucketVoxels)),
          ((scaled - cell - 0.5) * kVoxelSizesM[level]).cast<float>()};
}

SurfaceMap::Voxel* SurfaceMap::Held(const Address& address) {
  for (VoxelId id = address.bucket; id < address.bucket + kBucketVoxels; ++id) {
    if (keys_[id] != address.key) continue;
    const auto now_m = static_cast<std::uint32_t>(driven_m_);
    if (now_m - std::exchange(voxels_[id].seen_at_m, now_m) <= kRememberedM) return &voxels_[id];
    keys_[id] = 0;
  }
  return nullptr;
}

SurfaceMap::Voxel& SurfaceMap::Claim(const Address& address, Instant time) {
  if (Voxel* const held = Held(address)) return *held;
  // An empty one; else one that was never more than a few strays; else the one that was left longest ago.
  const auto worth = [&](VoxelId id) {
    return keys_[id] == 0
               ? -1
               : std::int64_t{voxels_[id].seen_at_m} + std::min(voxels_[id].count, kReturnsOfOneView) * 4;
  };
  VoxelId victim = address.bucket;
  for (VoxelId id = victim + 1; id < address.bucket + kBucketVoxels && keys_[victim] != 0; ++id) {
    if (worth(id) < worth(victim)) victim = id;
  }
  keys_[victim] = address.key;
  return voxels_[victim] = {
             .surfel = {}, .first_ms = Stamp(time), .seen_at_m = static_cast<std::uint32_t>(driven_m_)};
}

void SurfaceMap::Add(const MapPoint& point, Instant time, bool is_new_view) {
  for (std::size_t level = FinestLevel(point); level < kVoxelSizesM.size(); ++level) {
    const Address address = AddressOf(point, level);
    Voxel& voxel = Claim(address, time);
    if (voxel.count >= (is_new_view ? kMostReturns : kReturnsOfOneView) && HasStood(voxel)) continue;
    const Eigen::Vector3f& at = address.offset_m;
    ++voxel.count;
    voxel.last_ms = Stamp(time);
    voxel.sum_m += at;
    voxel.sights_m += point.sight_m;
    const std::array products{at.x() * at.x(), at.x() * at.y(), at.x() * at.z(),
                              at.y() * at.y(), at.y() * at.z(), at.z() * at.z()};
    for (std::size_t i = 0; i < products.size(); ++i) voxel.products_m2[i] += products[i];
  }
}

bool SurfaceMap::HasStood(const Voxel& voxel) const {
  constexpr std::uint32_t kLongestTrustMs = 1000;
  return voxel.last_ms - voxel.first_ms >= kStandsAfterMs ||
         trusted_until_ms_ - voxel.first_ms < kLongestTrustMs;
}

void SurfaceMap::Fit(Voxel& voxel, float size_m, bool is_floor) {
  const auto count = static_cast<float>(voxel.fitted_count = voxel.count);
  voxel.mean_m = voxel.sum_m / count;
  const auto& [xx, xy, xz, yy, yz, zz] = voxel.products_m2;
  Moments moments{
      .size_m = size_m, .mean_m = voxel.mean_m, .spread_m2 = {}, .sight_m = voxel.sights_m / count};
  moments.spread_m2 << xx, xy, xz, xy, yy, yz, xz, yz, zz;
  moments.spread_m2 = (moments.spread_m2 - voxel.sum_m * voxel.mean_m.transpose()) / (count - 1);
  moments.count = count;
  voxel.surfel = is_floor ? FloorSurfel(moments) : SolidSurfel(moments);
}

// If a wrong attitude hid the floor, nothing would be left to mend it.
SurfaceMap::Hit SurfaceMap::Find(const MapPoint& point) {
  Hit hit = FindInLayer(point);
  if (hit.surfel != nullptr || point.is_floor || !point.may_be_floor) return hit;
  Hit floor = FindInLayer({point.place_m, point.sight_m, true});
  floor.is_complete = hit.is_complete;
  floor.is_guess = true;
  return floor;
}

SurfaceMap::Hit SurfaceMap::FindInLayer(const MapPoint& point) {
  bool is_complete = true;
  for (std::size_t level = FinestLevel(point); level < kVoxelSizesM.size(); ++level) {
    const Address address = AddressOf(point, level);
    Voxel* const voxel = Held(address);
    is_complete &= voxel != nullptr && voxel->count >= kMostReturns;
    if (voxel == nullptr || voxel->count < kFewestReturns || !HasStood(*voxel)) continue;
    // A fit costs as much as ten look-ups, so it is renewed only when the returns have grown by a half.
    if (2 * voxel->count >= 3 * voxel->fitted_count ||
        (voxel->count == kMostReturns && voxel->fitted_count < kMostReturns))
      Fit(*voxel, kVoxelSizesM[level], point.is_floor);
    if (voxel->surfel.variance_m2 == 0) continue;
    return {static_cast<VoxelId>(voxel - voxels_.data()), &voxel->surfel, address.offset_m - voxel->mean_m,
            is_complete};
  }
  return {.is_complete = is_complete};
}

void SurfaceMap::Judge(VoxelId id, bool fits) {
  constexpr std::uint8_t kMostMisses = 12;
  std::uint8_t& misses = voxels_[id].misses;
  misses = fits ? std::max(misses, std::uint8_t{1}) - 1 : misses + 1;
  if (misses >= kMostMisses) Erase(id);
}

}  // namespace lookout
