#pragma once

#include "core/perception/image_boxes.hpp"

namespace lookout {

// Holds a camera's newest boxes until the tracks have caught up with their picture.
class BoxInbox {
 public:
  // A picture that is told of twice would count twice, so only a newer one is taken.
  void Add(const ImageBoxes& found) {
    if (WhyUnusable(found) != nullptr || found.captured <= newest_.captured) return;
    newest_ = found;
    JoinRiders(newest_);
    is_waiting_ = true;
  }

  // Null if none are due.
  const ImageBoxes* Take(Instant now) {
    if (!is_waiting_ || now < newest_.captured) return nullptr;
    is_waiting_ = false;
    return now - newest_.captured <= ImageBoxes::kMaxAge ? &newest_ : nullptr;
  }

 private:
  ImageBoxes newest_{.captured = Instant::min()};
  bool is_waiting_ = false;
};

}  // namespace lookout
