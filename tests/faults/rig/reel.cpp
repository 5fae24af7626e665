#include "faults/rig/reel.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {
namespace {

constexpr double kPersonRangeM = 4;
constexpr double kReelTurnS = Seconds(Reel::kPacketsPerTurn * Reel::kPacketPeriod);

// The person is the scene's first object, and keeps pace with the vehicle.
std::vector<ReelPacket> Cast(Scene scene, int turns) {
  scene.sensor.turn_rate_hz = 1 / kReelTurnS;
  const Motion& person = scene.objects.front().motion;
  SimulatedLidar lidar(scene);
  std::vector<ReelPacket> take(static_cast<std::size_t>(turns) * Reel::kPacketsPerTurn);
  for (auto& [raw, truth] : take) {
    const SimulatedPacket& packet = lidar.NextPacket();
    raw = RawPacket(packet.bytes);
    truth.person_m = Eigen::Vector2d(person.x_m, person.y_m).cast<float>();
    truth.person_returns = static_cast<int>(std::ranges::count(packet.hits, 0));
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block)
      truth.directions.set(DirectionOf(-kFullTurn<float> * raw.azimuth(block) / kAzimuthUnitsPerTurn));
  }
  return take;
}

// A turn that recurred exactly would be a frozen stream. Each range gets 2 mm of noise instead.
void AddRangeNoise(RawPacket& packet, std::minstd_rand& dice) {
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
      const auto echo = packet.bytes().subspan(block * kBlockBytes + kReturnsOffset + channel * kReturnBytes);
      std::uint16_t distance = 0;
      std::memcpy(&distance, echo.data(), sizeof distance);
      if (distance != 0)
        packet.set_return(block, channel, distance + dice() % 2,
                          std::to_integer<std::uint8_t>(echo[sizeof distance]));
    }
  }
}

}  // namespace

Reel Reel::Yard() {
  constexpr int kPlaces = 6;
  Reel reel;
  for (int place = 0; place < kPlaces; ++place) {
    const double bearing_rad = kFullTurn<double> * place / kPlaces;
    const Motion person{.x_m = kPersonRangeM * std::cos(bearing_rad),
                        .y_m = kPersonRangeM * std::sin(bearing_rad),
                        .heading_rad = bearing_rad};
    reel.takes_.push_back(Cast({.objects = {{.shape = Shape::kPerson, .motion = person},
                                            Wall({9, -8}, {9, 8}),
                                            Wall({-9, 8}, {7, 8}),
                                            Wall({-9, -8}, {-9, 6}),
                                            {.shape = Shape::kPole, .motion = {.x_m = 6, .y_m = 3.5}},
                                            {.shape = Shape::kPole, .motion = {.y_m = -6}},
                                            {.shape = Shape::kPole, .motion = {.x_m = -6, .y_m = -3.5}}},
                                .seed = place + 1U},
                               1));
  }
  return reel;
}

Reel Reel::Street() {
  // In one loop the vehicle passes one block, and each walker goes once round a circle.
  constexpr int kTurns = 60;
  constexpr double kLoopS = kTurns * kReelTurnS;
  constexpr double kBlockM = kStreetSpeedMps * kLoopS;
  constexpr double kCirclingRadps = kFullTurn<double> / kLoopS;
  constexpr int kBlocksInSight = 4;  // At some time in the loop.

  Scene scene{
      .objects = {{.shape = Shape::kPerson, .motion = {.x_m = kPersonRangeM, .vx_mps = kStreetSpeedMps}}},
      .sensor = {.max_range_m = 20},
      .vehicle = {.motion = {.vx_mps = kStreetSpeedMps}}};
  for (int block = -kBlocksInSight; block <= kBlocksInSight; ++block) {
    const double x_m = block * kBlockM;
    scene.objects.insert(
        scene.objects.end(),
        {{.shape = Shape::kPerson,
          .motion = {.x_m = x_m, .y_m = 2.5, .vx_mps = 1.2, .yaw_rate_radps = kCirclingRadps}},
         {.shape = Shape::kPerson, .motion = {.x_m = x_m, .y_m = -2.5, .vx_mps = -kStreetSpeedMps}},
         {.shape = Shape::kPole, .motion = {.x_m = x_m + 3, .y_m = -4}},
         {.shape = Shape::kPole, .motion = {.x_m = x_m + 5, .y_m = 5}},
         {.motion = {.x_m = x_m + 7, .y_m = -8}, .length_m = 2, .width_m = 2, .height_m = 2},
         Wall({x_m, 9}, {x_m + 3, 9})});
  }
  Reel reel;
  reel.takes_.push_back(Cast(scene, kTurns));
  return reel;
}

const ReelPacket& Reel::At(std::uint64_t number, Instant now) const {
  constexpr Duration kStay = std::chrono::milliseconds(600);
  const std::vector<ReelPacket>& take = takes_[now.time_since_epoch() / kStay % takes_.size()];
  return take[number % take.size()];
}

ReelPacket ReelPlayer::Next(Instant now) {
  ReelPacket packet = reel_.At(number_++, now);
  AddRangeNoise(packet.raw, dice_);
  packet.raw.set_stamp_us(clock_ / std::chrono::microseconds(1) % kStampsPerHour);
  clock_ += Reel::kPacketPeriod;
  return packet;
}

void ReelPlayer::Reboot() {
  number_ += Reel::kPacketsPerTurn / 3;
  clock_ = std::chrono::seconds(20);  // As long as it takes to start.
}

}  // namespace lookout
