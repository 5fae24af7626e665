#include "apps/setup/survey.hpp"

#include <algorithm>
#include <utility>

#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMostSampledTurns = 32;
constexpr float kFarthestSampledM = 60;

void AddNear(std::span<const Point> points, SampledTurn& turn) {
  std::ranges::copy_if(points, std::back_inserter(turn.points), [](const Point& point) {
    return IsReturn(point) && Eigen::Vector3f(point.x_m, point.y_m, point.z_m).norm() < kFarthestSampledM;
  });
}

// Whatever the configuration says of the vehicle's motion, it is to be measured.
PerceptionOptions ForSurvey(PerceptionOptions options) {
  options.motion_source = MotionSource::kLidar;
  options.zones.clear();
  return options;
}

}  // namespace

LidarSurvey::LidarSurvey(const DecoderOptions& options)
    : configured_(MakeLidarDecoder(options)), automatic_(MakeLidarDecoder({})) {}

void LidarSurvey::Add(const Datagram& datagram) {
  if (HoldsRays(datagram.payload)) {
    ++data_packets;
  } else {
    ++(IsSidePacket(datagram.payload) ? side_packets : other_datagrams);
  }
  Take(configured_->Decode(datagram.payload, datagram.arrival));
  if (configured_->Status({}).packets.decoded > 0) return;
  const auto packets = automatic_->Decode(datagram.payload, datagram.arrival);
  if (configured_->Status({}).packets.wrong_model > 0) Take(packets);
}

void LidarSurvey::Take(std::span<const RayBatch> packets) {
  for (const RayBatch& packet : packets) {
    beams = decoder().beams();
    turn_period = packet.turn_period;
    MarkAzimuths(packet.azimuths);
    if (!open_turn_.points.empty() &&
        packet.time - open_turn_.time >= std::min<Duration>(turn_period, std::chrono::milliseconds(250)))
      Keep(std::exchange(open_turn_, {}));
    if (open_turn_.points.empty()) open_turn_.time = packet.time;
    // Of a turn that will not be kept, the first returns only mark its start.
    if (turn_count_ % stride_ == 0 || open_turn_.points.empty()) AddNear(packet.points, open_turn_);
  }
}

void LidarSurvey::MarkAzimuths(const RayBatch::Azimuths& sent) {
  constexpr std::size_t kWidestPacketDeg = 15;  // A wider one jumps over what the sensor does not send.
  const auto first = static_cast<std::size_t>(Degrees(sent.first_rad)) % kAzimuthBins;
  const auto last = static_cast<std::size_t>(Degrees(sent.last_rad)) % kAzimuthBins;
  const std::size_t span = (last + kAzimuthBins - first) % kAzimuthBins;
  for (std::size_t step = 0; step < span && span <= kWidestPacketDeg; ++step)
    azimuths.set((first + step) % kAzimuthBins);
  azimuths.set(first).set(last);
  if (!beams.spins) azimuths.set();
}

void LidarSurvey::Add(const Cloud& cloud) {
  if (turns.empty()) beams = EstimateBeamLayout(cloud.points);
  SampledTurn turn{{}, cloud.time};
  if (turn_count_ % stride_ == 0) AddNear(cloud.points, turn);
  Keep(std::move(turn));
}

void LidarSurvey::Keep(SampledTurn turn) {
  turn.is_under_way = is_under_way;
  if (turn_count_++ % stride_ == 0) turns.push_back(std::move(turn));
  if (turns.size() < kMostSampledTurns) return;
  std::erase_if(turns, [is_odd = true](const SampledTurn&) mutable { return is_odd = !is_odd; });
  stride_ *= 2;
}

void LidarSurvey::Finish() {
  Take(configured_->Finish());
  if (turns.empty() && !open_turn_.points.empty()) Keep(std::move(open_turn_));
}

Survey::Survey(const Config& config) : perception_(ForSurvey(config.perception), MakeLidarDecoder, *this) {
  for (const LidarOptions& lidar : config.perception.lidars) lidars_.emplace_back(lidar.decoder);
}

void Survey::Add(const Datagram& datagram) {
  if (datagram.lidar >= lidars_.size()) return;
  lidars_[datagram.lidar].Add(datagram);
  perception_.Process(datagram);
}

void Survey::Add(const Cloud& cloud) {
  lidars_.at(cloud.lidar).Add(cloud);
  perception_.Process(cloud);
}

void Survey::Finish() {
  for (LidarSurvey& lidar : lidars_) lidar.Finish();
}

void Survey::OnSnapshot(const Snapshot& snapshot) {
  constexpr double kDrivenM = 1.5;
  constexpr double kStirredM = 0.1;
  const PlanarPose& pose = snapshot.ego.pose;
  // A turn on the spot shifts a thing at arm's length about as far as its angle.
  const double way_m = std::max(pose.position_m.norm(), std::abs(pose.heading_rad));
  constexpr double kUnderWayMps = 0.25;
  const double speed_mps = std::max(snapshot.ego.velocity_mps.norm(), std::abs(snapshot.ego.yaw_rate_radps));
  for (LidarSurvey& lidar : lidars_)
    lidar.is_under_way = snapshot.motion.is_known && speed_mps > kUnderWayMps;
  has_stirred_ |= way_m > kStirredM;
  has_driven_ |= snapshot.motion.is_known && way_m > kDrivenM;
}

}  // namespace lookout
