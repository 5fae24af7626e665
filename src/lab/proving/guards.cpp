#include "lab/proving/guards.hpp"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "core/geometry/overlap.hpp"
#include "core/perception/perception.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

class LookoutGuard final : public ZoneGuard, PerceptionObserver {
 public:
  explicit LookoutGuard(const Course& course)
      : perception_(course.config.perception, MakeLidarDecoder, *this) {}

  std::optional<Verdict> Add(const Simulation::Reading& reading, Instant now) override {
    std::visit([&](const auto& each) { Give(each, now); }, reading);
    return std::exchange(verdict_, std::nullopt);
  }

  void Confirm(Instant now) override { perception_.Process(Confirmation{now}); }

 private:
  void Give(const SimulatedPacket* packet, Instant now) {
    perception_.Process(Datagram{packet->lidar, packet->bytes, now, {}});
  }
  void Give(const auto& sample, Instant /*now*/) { perception_.Process(sample); }

  void OnSnapshot(const Snapshot& snapshot) override {
    verdict_ = {snapshot.time, snapshot.zones.front().state == ZoneState::kClear, &snapshot};
  }

  Perception perception_;
  std::optional<Verdict> verdict_;
};

// Both baselines take the ground for the plane of the vehicle's wheels, and know nothing of what they do not
// see.
class Baseline : public ZoneGuard {
 public:
  Baseline(const Course& course, const Vehicle& vehicle) : course_(course), vehicle_(vehicle) {}

  std::optional<Verdict> Add(const Simulation::Reading& reading, Instant now) final {
    const auto* const packet = std::get_if<const SimulatedPacket*>(&reading);
    if (packet == nullptr) return std::nullopt;
    const Eigen::Isometry3f pose = vehicle_.PoseAt(Seconds(now.time_since_epoch())).cast<float>();
    const Eigen::Isometry3f into_vehicle = pose.inverse();
    const float lowest_m = std::max(kLowestObstacleM, course_.vehicle.zone.bottom_m);
    const float lidar_x_m = course_.scene.lidar((*packet)->lidar).mount.position_m.x();
    for (const auto& [ray, shot] : (*packet)->rays) {
      if (!shot.strongest.is_heard()) continue;
      const Eigen::Vector3f end_m = into_vehicle * (ray.origin + ray.direction * shot.strongest.range_m);
      const bool is_obstacle = end_m.z() > lowest_m && end_m.z() < course_.vehicle.headroom_m;
      // A ray that keeps behind the zone can neither mark nor clear any of it.
      if (std::max(end_m.x(), lidar_x_m) >= bounds_m_.min().x())
        AddReturn(ray, shot.strongest.range_m, end_m, is_obstacle, now);
    }
    if (now < due_) return std::nullopt;
    due_ = now + course_.config.perception.snapshot_period;
    return Verdict{now, IsClear(pose, now)};
  }

 protected:
  [[nodiscard]] Corners zone() const { return CornersOf(course_.vehicle.zone.corners); }
  [[nodiscard]] const Eigen::AlignedBox2f& bounds_m() const { return bounds_m_; }

 private:
  static constexpr float kLowestObstacleM = 0.1F;

  // `ray` is in the scene's frame, and `end_m` in the vehicle's.
  virtual void AddReturn(const Ray& ray, float range_m, const Eigen::Vector3f& end_m, bool is_obstacle,
                         Instant now) = 0;
  virtual bool IsClear(const Eigen::Isometry3f& pose, Instant now) = 0;

  const Course& course_;
  const Vehicle& vehicle_;
  Eigen::AlignedBox2f bounds_m_ = BoundsOf(zone());
  Instant due_{std::chrono::milliseconds(100)};
};

// Stops for a few returns of the last turn in the polygon.
class PolygonGuard final : public Baseline {
 public:
  using Baseline::Baseline;

 private:
  static constexpr std::size_t kFewestReturns = 4;

  void AddReturn(const Ray& /*ray*/, float /*range_m*/, const Eigen::Vector3f& end_m, bool is_obstacle,
                 Instant now) override {
    if (is_obstacle && bounds_m().contains(end_m.head<2>()) && Contains(zone(), end_m.head<2>()))
      inside_.push_back(now);
  }

  bool IsClear(const Eigen::Isometry3f& /*pose*/, Instant now) override {
    while (!inside_.empty() && inside_.front() < now - std::chrono::milliseconds(100)) inside_.pop_front();
    return inside_.size() < kFewestReturns;
  }

  std::deque<Instant> inside_;
};

// A return marks its voxel, and a ray with an echo clears those that it crosses. Any mark over the zone
// stops.
class VoxelGuard final : public Baseline {
 public:
  using Baseline::Baseline;

 private:
  static constexpr float kVoxelM = 0.1F;
  static constexpr int kSide = 256;  // The grid rolls.

  struct Column {
    Eigen::Vector2i cell = Eigen::Vector2i::Zero();
    std::uint64_t marks = 0;  // By height, which rolls too.
  };

  std::uint64_t& MarksAt(const Eigen::Vector2f& place_m) {
    const Eigen::Vector2i cell = (place_m / kVoxelM).array().floor().cast<int>();
    Column& column = columns_[(cell.x() & (kSide - 1)) * kSide + (cell.y() & (kSide - 1))];
    if (column.cell != cell) column = {cell};
    return column.marks;
  }

  static std::uint64_t Bit(float z_m) {
    return std::uint64_t{1} << (static_cast<int>(std::floor(z_m / kVoxelM)) & 63);
  }

  void AddReturn(const Ray& ray, float range_m, const Eigen::Vector3f& end_m, bool is_obstacle,
                 Instant /*now*/) override {
    const float reach_m = bounds_m().max().cwiseMax(-bounds_m().min()).maxCoeff() + 3;
    for (float at_m = 0; at_m < std::min(range_m - kVoxelM, reach_m + 1); at_m += kVoxelM) {
      const Eigen::Vector3f place_m = ray.origin + ray.direction * at_m;
      MarksAt(place_m.head<2>()) &= ~Bit(place_m.z());
    }
    const Eigen::Vector3f place_m = ray.origin + ray.direction * range_m;
    if (is_obstacle && end_m.norm() < reach_m) MarksAt(place_m.head<2>()) |= Bit(place_m.z());
  }

  bool IsClear(const Eigen::Isometry3f& pose, Instant /*now*/) override {
    for (float x_m = bounds_m().min().x(); x_m <= bounds_m().max().x(); x_m += kVoxelM / 2) {
      for (float y_m = bounds_m().min().y(); y_m <= bounds_m().max().y(); y_m += kVoxelM / 2) {
        if (MarksAt((pose * Eigen::Vector3f(x_m, y_m, 0)).head<2>()) != 0 && Contains(zone(), {x_m, y_m}))
          return false;
      }
    }
    return true;
  }

  std::vector<Column> columns_{std::size_t{kSide} * kSide};
};

}  // namespace

std::unique_ptr<ZoneGuard> MakeGuard(GuardMethod method, const Course& course, const Vehicle& vehicle) {
  if (method == GuardMethod::kPolygon) return std::make_unique<PolygonGuard>(course, vehicle);
  if (method == GuardMethod::kVoxels) return std::make_unique<VoxelGuard>(course, vehicle);
  return std::make_unique<LookoutGuard>(course);
}

}  // namespace lookout
