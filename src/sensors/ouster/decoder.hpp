#pragma once

#include <memory>

#include "core/rays/lidar_decoder.hpp"

namespace lookout::ouster {

// The calibration is a Metadata. Without one, every lidar packet is refused. A turn is one of the sensor's
// frames, which begin with the head looking backwards.
std::unique_ptr<LidarDecoder> MakeDecoder(const DecoderOptions& options);

}  // namespace lookout::ouster
