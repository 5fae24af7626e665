#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/rays/imu_sample.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/rays/refused_sender.hpp"

namespace lookout {

struct DecoderOptions {
  std::string model{};     // Empty: recognise it from the packets.
  std::any calibration{};  // Of a type that only its maker's decoder knows. Empty: the model's usual lasers.
};

// Which echoes of a pulse are reported. In dual return both of the others are.
enum class ReturnMode : std::uint8_t { kStrongest, kLast, kDual };

// The state of a sensor's pulse-per-second input.
enum class PpsState : std::uint8_t { kUnknown, kAbsent, kSynchronising, kLocked, kError };

// Totals since the start.
struct PacketCounts {
  std::uint64_t decoded = 0;
  std::uint64_t malformed = 0;    // Of the wrong size or content.
  std::uint64_t wrong_model = 0;  // Sound packets of a model that is unknown or refused.
  std::uint64_t lost = 0;         // Never arrived, going by the gaps between the sensor's stamps.
  std::uint64_t repeated = 0;     // Arrived a second time, or after a later one.
  std::uint64_t side = 0;         // A lidar's position or IMU packets, which hold no ranges.

  void operator+=(const PacketCounts& other) {
    decoded += other.decoded;
    malformed += other.malformed;
    wrong_model += other.wrong_model;
    lost += other.lost;
    repeated += other.repeated;
    side += other.side;
  }
};

// Its texts last as long as the program.
struct DecoderStatus {
  std::string_view model{};  // Of the rays last given; empty before the first.
  PacketCounts packets{};
  RefusedSender refusal{};            // Of the packets last counted as `wrong_model`.
  PpsState pps = PpsState::kUnknown;  // Unknown unless the sensor has lately said.
  std::optional<ReturnMode> return_mode{};
  std::optional<double> clock_lead_s{};  // Of its stamps over their arrivals, within the hour.
};

// Turns one sensor's datagrams into rays and IMU samples. It is all that the core knows of any maker. Once it
// has recognised its sensor it does not allocate. Bad datagrams are counted, never thrown.
class LidarDecoder {
 public:
  virtual ~LidarDecoder() = default;

  // The batches that this datagram makes ready, valid until the next call: usually one, but it may hold
  // packets back until it knows who sends them.
  virtual std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) = 0;

  // At the end of a stream: the batches that are still held.
  virtual std::span<const RayBatch> Finish() { return {}; }

  // Those that the last datagram held, along the sensor's axes.
  [[nodiscard]] virtual std::span<const ImuSample> imu_samples() const { return {}; }

  // Of the batches last returned. It changes only together with the status's model.
  [[nodiscard]] virtual const BeamLayout& beams() const = 0;

  [[nodiscard]] virtual DecoderStatus Status(Instant now) const = 0;
};

using DecoderFactory = std::unique_ptr<LidarDecoder> (*)(const DecoderOptions&);

}  // namespace lookout
