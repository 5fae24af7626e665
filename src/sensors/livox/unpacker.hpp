#pragma once

#include "core/rays/ray_batch.hpp"
#include "sensors/livox/packet_format.hpp"

namespace lookout::livox {

// Sets the points and aims of a batch of kPointsPerPacket slots, from a packet of points.
void Unpack(const Packet& packet, RayBatch& rays);

}  // namespace lookout::livox
