#include "core/perception/zone_shaper.hpp"

#include "core/zones/swept_zone.hpp"

namespace lookout {

ZoneShaper::ZoneShaper(std::span<const Zone> zones) {
  zones_.reserve(kMaxZones);
  SetZones(zones);
}

void ZoneShaper::Add(const MotionCommand& command) {
  constexpr double kFastest = 100;                                 // In m/s and in rad/s.
  constexpr Duration kClockSlack = std::chrono::milliseconds(50);  // Of a sender on another computer.
  const bool is_sane = (command.twist.array().abs() <= kFastest).all();
  const bool is_timely =
      command.time > command.arrival - kCommandLife && command.time <= command.arrival + kClockSlack;
  if (is_sane && is_timely && (!command_ || command.time >= command_->time)) {
    command_ = command;
    ++counts_.accepted;
  } else {
    ++counts_.refused;
  }
}

bool ZoneShaper::Reshape(const Twist& measured, Instant now) {
  const Twist commanded = command_ && now < command_->time + kCommandLife ? command_->twist : measured;
  bool any_is_swept = false;
  for (Zone& zone : zones_) {
    if (!zone.stopping) continue;
    zone.corners = SweptCorners(*zone.stopping, measured, commanded);
    any_is_swept = true;
  }
  return any_is_swept;
}

}  // namespace lookout
