#include "apps/daemon/health_log.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "io/host/address.hpp"

namespace lookout {
namespace {

// A healthy sensor has been recognised and has turned once by then.
constexpr Duration kStartUpGrace = std::chrono::seconds(1);

std::string_view InWords(Status status) {
  return status == Status::kOk ? "OK" : status == Status::kDegraded ? "DEGRADED" : "BLIND";
}

std::string Advice(Reason reason, const LidarHealth& lidar, const ListenAddress& address) {
  switch (reason) {
    case Reason::kNoData:
      if (lidar.strangers.packets > 0)
        return "none of its own packets arrive: check its power, cable and address";
      return fmt::format(
          "nothing arrives: check its power and cable, the address and port that it sends to, and the "
          "firewall{}",
          address.host == ListenAddress().host ? "" : " (broadcasts are heard only on 0.0.0.0)");
    case Reason::kBadData:
      return fmt::format("what arrives is not lidar data ({} datagrams): check that this is its data port",
                         lidar.packets.malformed);
    case Reason::kWrongModel:
    case Reason::kNoCalibration:
      return "its packets are " + lidar.refusal.InWords();
    case Reason::kNoReturns:
      return "next to no beam comes back: check that it is uncovered and that its laser is on";
    case Reason::kDirectionsMissing:
      return "some directions are not seen: check its field of view setting, and what stands close to it";
    case Reason::kPacketLoss:
      return fmt::format("packets are missing ({} so far): check the cable and the network's load",
                         lidar.packets.lost);
    case Reason::kOverload:
      return fmt::format("this computer fell behind and dropped packets ({} so far): check its load",
                         lidar.drops.socket + lidar.drops.queue);
    case Reason::kCapacity:
      return "there is more in view than there is room for, and the nearest is kept: lower 'max_range_m'";
    case Reason::kStarting:
      return "it has not yet turned once: if this lasts, check that its motor is on";
    case Reason::kMotionUncertain:
      return "what it sees does not fix the vehicle's motion, or contradicts its odometry: check that, or "
             "set 'motion.source' to 'external', or to "
             "'fixed' if it never moves";
    case Reason::kOdometryStale:
      return "no odometry arrives, so the lidar's own is used: check its publisher and the clock of its "
             "stamps";
    case Reason::kObscured:
      return "smoke, dust, fog or snow hides some directions: if the air is clear, clean its window";
    case Reason::kFrozenStream:
      return "it repeats an earlier turn with fresh stamps: restart it, and whatever passes its packets on "
             "(for a simulator without noise, set 'has_noise' to false)";
    case Reason::kLateStream:
      return "its packets come late, going by their stamps: check for a link, tunnel or relay that queues "
             "them, or restart the sensor";
    case Reason::kWrongRate:
      return "its packets come faster or slower than their stamps advance: check the link's capacity and the "
             "sensor's clock, or send a capture at its own speed";
    case Reason::kPositionPacketsOnly:
      return "its position packets arrive, but no data packets: check that its laser and motor are on, and "
             "the port that it sends its data to";
    case Reason::kCameraFault:
    case Reason::kModelRefused:
      return {};  // These are told with the camera, and when the model is loaded.
    case Reason::kMountMismatch:
      return lidar.floor ? fmt::format(
                               "the floor lies {:.2f} m below it and {:.1f} degrees off level: check the "
                               "sensor and its 'mount'",
                               lidar.floor->sensor_height_m, Degrees(lidar.floor->TiltRad()))
                         : "no floor lies below it: check which way up it is, and its 'mount'";
  }
  return {};
}

}  // namespace

std::string InWords(const CameraHealth& camera, const CameraOptions& options) {
  switch (camera.state) {
    case CameraState::kStarting:
      return "is starting";
    case CameraState::kOk:
      return "works";
    case CameraState::kMissing:
      return "is missing: check its cable, and its path against those in /dev/v4l/by-id";
    case CameraState::kDenied:
      return "may not be opened: add this user to the group 'video'";
    case CameraState::kBusy:
      return "is busy: stop the other program that uses it, or give it a USB bus of its own";
    case CameraState::kUnsupportedFormat:
      return "offers none of YUYV, UYVY, NV12, MJPEG and GREY: check that it is the camera's node for "
             "pictures";
    case CameraState::kWrongSize:
      return fmt::format("is refused: {}, a size that it does not offer", options.CalibratedSizeInWords());
    case CameraState::kFrozen:
      return "is frozen, with no frames or always the same: check its cable and power, and that it is "
             "uncovered";
    case CameraState::kCorruptFrames:
      return fmt::format("sends corrupt frames ({} so far): check its cable", camera.frames.corrupt);
    case CameraState::kLate:
      return fmt::format(
          "is too late with its frames ({} so far): check this computer's load, or use a smaller picture",
          camera.frames.late);
  }
  return {};
}

HealthLog::HealthLog(std::vector<BoundPort> ports, Instant start, std::vector<CameraOptions> cameras)
    : ports_(std::move(ports)), cameras_(std::move(cameras)), start_(start) {}

std::optional<std::string> HealthLog::Update(const Health& health, Instant now) {
  if (told_.empty() && health.status != Status::kOk && now < start_ + kStartUpGrace) return std::nullopt;

  std::vector<Verdict> verdicts{{health.status, health.reasons}};
  for (const LidarHealth& lidar : health.lidars) {
    verdicts.push_back({lidar.status, lidar.reasons, lidar.strangers.packets > 0});
  }
  for (const CameraHealth& camera : health.cameras) verdicts.push_back({{}, {}, false, camera.state});
  if (verdicts == told_ || !budget_.Spend(now)) return std::nullopt;

  told_ = std::move(verdicts);
  return Describe(health);
}

std::string HealthLog::Describe(const Health& health) const {
  Reasons of_some_lidar;
  for (const LidarHealth& lidar : health.lidars) of_some_lidar |= lidar.reasons;

  std::string line = fmt::format("status {}", InWords(health.status));
  for (std::size_t i = 0; i < health.lidars.size(); ++i) {
    const LidarHealth& lidar = health.lidars[i];
    const ListenAddress& address = ports_[i].address;
    line += fmt::format(". Lidar {} on {}:{}", i, address.host, address.port);
    if (const auto& sender = ports_[i].sender) line += " from " + Ipv4Text(*sender);
    if (!lidar.model.empty()) line += fmt::format(", {}", lidar.model);
    if (lidar.status != Status::kBlind) line += fmt::format(" at {:.1f} Hz", lidar.turn_rate_hz);
    for (std::size_t number = 0; number < kReasonCount; ++number) {
      const auto reason = static_cast<Reason>(number);
      if (lidar.reasons.Has(reason) || (health.reasons.Has(reason) && !of_some_lidar.Has(reason))) {
        if (const std::string advice = Advice(reason, lidar, address); !advice.empty()) line += "; " + advice;
      }
    }
    if (lidar.strangers.packets > 0) {
      line += fmt::format(
          "; packets from another sender, {}, were left out ({} so far): check the 'sender' setting",
          Ipv4Text(lidar.strangers.last_address), lidar.strangers.packets);
    }
  }
  for (std::size_t i = 0; i < health.cameras.size(); ++i) {
    line += fmt::format(". Camera {} at {} {}", i, cameras_[i].device.string(),
                        InWords(health.cameras[i], cameras_[i]));
  }
  return line;
}

}  // namespace lookout
