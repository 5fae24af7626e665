#include "faults/rig/simulated_rig.hpp"

#include <utility>

#include "io/config/config.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

PerceptionOptions ReelOptions(const std::vector<std::string>& settings) {
  YamlDocument document(kReelConfig, "lookout.yaml");
  for (const std::string& setting : settings) document.Set(setting);
  return ReadConfig(document).perception;
}

}  // namespace

SimulatedRig::SimulatedRig(const Reel& reel, const std::vector<std::string>& settings)
    : sensor(reel),
      perception_(ReelOptions(settings), MakeLidarDecoder, *this),
      encoder_(std::make_unique<SnapshotEncoder>(1)) {}

SimulatedRig::~SimulatedRig() = default;

void SimulatedRig::Step(bool is_lost) {
  now_ += Reel::kPacketPeriod;
  const ReelPacket packet = sensor.Next(now_);
  if (is_lost) {
    perception_.Tick(now_);
  } else {
    checker_.Note({packet.truth, now_, now_});
    perception_.Process(Datagram{.lidar = 0, .payload = packet.raw.bytes(), .arrival = now_, .drops = {}});
  }
  // Only now, so that a violation does not cut Perception's work short.
  if (std::exchange(is_checked_, true)) return;
  checker_.Check(latest_, now_);
  if (on_snapshot) on_snapshot(latest_);
}

void SimulatedRig::OnSnapshot(const Snapshot& snapshot) {
  const std::span<const std::byte> message = encoder_->Encode(snapshot);
  if (!latest_.ParseFromArray(message.data(), static_cast<int>(message.size())))
    throw Violation("a message is no snapshot");
  is_checked_ = false;
}

}  // namespace lookout
