#pragma once

#include <filesystem>
#include <optional>

#include "core/camera/image.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// Nothing if it is no JPEG or PNG of an allowed size. Throws InputError if it cannot be read.
std::optional<VideoFrame> ReadFrame(const std::filesystem::path& file, Instant captured = {});

// Reads a JPEG or PNG file. Throws InputError.
GreyImage ReadImage(const std::filesystem::path& file);

// A PNG if the name ends in .png, or else a JPEG. Throws InputError.
void WriteImage(const std::filesystem::path& file, const GreyImage& image);

}  // namespace lookout
