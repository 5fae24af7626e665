#pragma once

#include <memory>

#include "io/recordings/capture/recording.hpp"

namespace lookout {

// Plays the image files of the configured cameras among the inputs of `lidars`: each as a CameraFrame, if it
// can be decoded, and then as a CameraReport.
std::unique_ptr<Recording> AddImages(std::unique_ptr<Recording> lidars, const Config& config);

}  // namespace lookout
