#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/model_recognition.hpp"

namespace lookout {

// Packets carry no sequence number, so loss shows only as a gap in the stamps. A cropped field of view makes
// gaps too: a missing packet counts only if the sensor is known to send the directions around it.
class LossCounter {
 public:
  // Returns how many more packets are now known to be lost. `turn` is that of the packet's last block.
  std::uint64_t Add(const ArrivedPacket& packet, double period_us, double units_per_us, std::uint32_t turn);

  // Judges the gaps that lie in directions which have been sent since. Returns as `Add` does.
  std::uint64_t Settle();

 private:
  static constexpr int kDegrees = 360;

  bool NoteGap(const ArrivedPacket& packet, double period_us, double units_per_us);
  [[nodiscard]] bool IsSentAround(int degree) const;

  std::optional<PacketMark> last_;
  std::uint32_t turn_ = 0;
  std::uint32_t turns_seen_ = 0;
  int margin_deg_ = 0;
  std::array<std::uint32_t, kDegrees> sent_until_turn_{};
  std::array<std::uint32_t, kDegrees> missing_{};  // Not yet judged, by their middle.
};

}  // namespace lookout
