#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/base/time.hpp"
#include "sensors/velodyne/beam_layout.hpp"
#include "sensors/velodyne/decoded_packet.hpp"
#include "sensors/velodyne/refused_sender.hpp"

namespace lookout {

struct Calibration;
struct LidarModel;

struct DecoderOptions {
  const LidarModel* model = nullptr;                 // Null: recognise it from the packets.
  std::shared_ptr<const Calibration> calibration{};  // Null: the model's usual lasers.
};

// The state of a sensor's pulse-per-second input.
enum class PpsState : std::uint8_t { kUnknown, kAbsent, kSynchronising, kLocked, kError };

// Totals since the start.
struct PacketCounts {
  std::uint64_t decoded = 0;
  std::uint64_t malformed = 0;    // Of the wrong size or content.
  std::uint64_t wrong_model = 0;  // Sound packets of a model that is unknown or refused.
  std::uint64_t lost = 0;         // Never arrived, going by the gaps between the sensor's stamps.
  std::uint64_t repeated = 0;     // Arrived a second time, or after a later one.
};

// Turns one sensor's datagrams into points.
class PacketDecoder {
 public:
  explicit PacketDecoder(const DecoderOptions& options);
  PacketDecoder(PacketDecoder&&) noexcept;
  PacketDecoder& operator=(PacketDecoder&&) noexcept;
  ~PacketDecoder();

  // Returns the packets that this datagram makes ready, valid until the next call: usually one, none for a
  // refused datagram, and several at the moment when the first few have shown which model sends them.
  // After a break in the stamps, a packet likewise waits for the next. A position packet sets `Pps`.
  std::span<const DecodedPacket> Decode(std::span<const std::byte> datagram, Instant arrival);

  // At the end of a recording: the packets that are still held.
  std::span<const DecodedPacket> Finish();

  // Of the packets last returned; null before the first.
  [[nodiscard]] const LidarModel* model() const;
  [[nodiscard]] const BeamLayout& beams() const;

  [[nodiscard]] const PacketCounts& counts() const;

  // Of the packets last counted as `wrong_model`.
  [[nodiscard]] const RefusedSender& refusal() const;

  // Unknown unless position packets are coming.
  [[nodiscard]] PpsState Pps(Instant now) const;

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace lookout
