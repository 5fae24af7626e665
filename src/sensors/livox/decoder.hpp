#pragma once

#include <memory>

#include "core/rays/lidar_decoder.hpp"

namespace lookout::livox {

// For a sensor that is already streaming.
std::unique_ptr<LidarDecoder> MakeDecoder(const DecoderOptions& options);

}  // namespace lookout::livox
