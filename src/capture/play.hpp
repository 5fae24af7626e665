#pragma once

#include <functional>

#include "capture/recording.hpp"
#include "perception/perception.hpp"

namespace lookout {

// Gives `perception` the calls that the daemon would have made, without waiting, and finishes it. `on_input`
// sees each input before `perception` does.
void Play(Recording& recording, Perception& perception,
          const std::function<void(const Input&)>& on_input = {});

}  // namespace lookout
