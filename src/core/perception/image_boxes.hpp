#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>

#include "core/base/time.hpp"
#include "core/camera/camera_model.hpp"
#include "core/camera/image_box.hpp"

namespace lookout {

// All that a teacher found in one frame of a camera.
struct ImageBoxes {
  // A full list may have been cut short, so what it lacks means nothing.
  static constexpr std::size_t kMost = 64;
  // Tracks are taken back to the capture at their present velocity, which holds for no longer.
  static constexpr Duration kMaxAge = std::chrono::milliseconds(500);

  std::size_t camera = 0;
  Instant captured{};
  Instant arrival{};
  Intrinsics intrinsics{};
  Mount mount{};
  boost::container::static_vector<ImageBox, kMost> boxes{};
};

// Null if they can be used.
const char* WhyUnusable(const ImageBoxes& found);

// Makes one cyclist of each person who is astride a two-wheeler.
void JoinRiders(ImageBoxes& found);

}  // namespace lookout
