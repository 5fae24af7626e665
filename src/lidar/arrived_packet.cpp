#include "lidar/arrived_packet.hpp"

namespace lookout {

ArrivedPacket::ArrivedPacket(std::span<const std::byte, kPacketBytes> payload, Instant arrival_time)
    : raw(payload), arrival(arrival_time), dual_return(raw.return_mode() == ReturnMode::kDual) {
  for (std::size_t block = 0; block < kBlocksPerPacket; block += 2) {
    one_bank = one_bank && raw.flag(block) == kFirstBankFlag && raw.flag(block + 1) == kFirstBankFlag;
    // Early HDL-32E firmware has something else in the place of the return mode.
    dual_return = dual_return && raw.azimuth(block) == raw.azimuth(block + 1);
  }
  int steps = 0;
  int stepped_units = 0;
  for (std::size_t block = blocks_per_step(); block < kBlocksPerPacket; block += blocks_per_step()) {
    const int step = UnitsAhead(raw.azimuth(block - blocks_per_step()), raw.azimuth(block));
    if (step > kMaxStepUnits) {
      ++jump_count;
      jump_units += step;
    } else {
      ++steps;
      stepped_units += step;
    }
  }
  if (steps > 0) usual_step_units = static_cast<float>(stepped_units) / static_cast<float>(steps);
}

}  // namespace lookout
