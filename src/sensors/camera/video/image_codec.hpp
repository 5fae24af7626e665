#pragma once

#include <optional>

#include "core/camera/image.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// The content of a JPEG or PNG file. Nothing if its header is neither, or a side is over kMaxImageSidePx.
std::optional<VideoFrame> CompressedFrame(std::vector<std::uint8_t> bytes, Instant captured = {});

// Gives brightness from 0 to 255, reusing the image's memory. False if the frame is corrupt, cut short, or
// not of the size that it claims.
[[nodiscard]] bool DecodeGrey(const VideoFrame& frame, GreyImage& image);

// Red, green and blue, row by row with no padding. Empty where DecodeGrey would fail.
std::vector<std::uint8_t> DecodeRgb(const VideoFrame& frame);

// The content of an image file: the frame's own bytes if it is compressed, or else a JPEG, in colour if it
// has any. Empty if the frame is cut short.
std::vector<std::uint8_t> Compress(const VideoFrame& frame);

// Loses nothing.
std::vector<std::uint8_t> EncodePng(const GreyImage& image);

VideoFrame GreyFrame(GreyImage image, Instant captured = {});

}  // namespace lookout
