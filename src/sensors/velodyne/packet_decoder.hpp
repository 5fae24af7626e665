#pragma once

#include <memory>
#include <span>

#include "core/rays/lidar_decoder.hpp"

namespace lookout {

// It holds the first few packets back until they have shown which model sends them. After a break in the
// stamps, a packet likewise waits for the next.
class VelodyneDecoder final : public LidarDecoder {
 public:
  explicit VelodyneDecoder(const DecoderOptions& options);
  VelodyneDecoder(VelodyneDecoder&&) noexcept;
  VelodyneDecoder& operator=(VelodyneDecoder&&) noexcept;
  ~VelodyneDecoder() override;

  std::span<const RayBatch> Decode(std::span<const std::byte> datagram, Instant arrival) override;
  std::span<const RayBatch> Finish() override;
  [[nodiscard]] const BeamLayout& beams() const override;
  [[nodiscard]] DecoderStatus Status(Instant now) const override;

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace lookout
