#include "sensors/velodyne/arrived_packet.hpp"

namespace lookout {

ArrivedPacket::ArrivedPacket(std::span<const std::byte, kPacketBytes> payload, Instant arrival_time)
    : raw(payload),
      arrival(arrival_time),
      layout(LayoutOf(raw)),
      used_blocks(layout.used_blocks()),
      product(layout.has_product() ? raw.product() : 0),
      stamp_us(layout.has_stamp() ? raw.stamp_us() : StampOf(arrival)) {
  const std::size_t stride = layout.blocks_per_step();
  int steps = 0;
  int stepped_units = 0;
  for (std::size_t block = stride; block < used_blocks; block += stride) {
    const int step = UnitsAhead(raw.azimuth(block - stride), raw.azimuth(block));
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
