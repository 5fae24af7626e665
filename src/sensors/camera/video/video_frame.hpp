#pragma once

#include <cstdint>
#include <vector>

#include "core/base/time.hpp"

namespace lookout {

enum class PixelFormat : std::uint8_t { kGrey, kYuyv, kUyvy, kNv12, kJpeg, kPng };

// A picture as its camera or file gave it, colour and all.
struct VideoFrame {
  PixelFormat format = PixelFormat::kGrey;
  int width_px = 0;
  int height_px = 0;
  int stride_bytes = 0;       // From one row to the next, unless it is compressed.
  bool is_full_range = true;  // Otherwise black is 16 and white 235, as in most uncompressed video.
  Instant captured{};
  std::vector<std::uint8_t> bytes{};  // NV12's rows of colour follow its rows of brightness.

  [[nodiscard]] bool is_compressed() const {
    return format == PixelFormat::kJpeg || format == PixelFormat::kPng;
  }
};

}  // namespace lookout
