#pragma once

#include <functional>

#include "core/perception/perception.hpp"
#include "io/recordings/capture/recording.hpp"

namespace lookout {

// Turns a recording's inputs into the calls that the daemon would have made, without waiting.
class Player {
 public:
  Player(const Recording& recording, Perception& perception)
      : recording_(recording), perception_(perception) {}

  void Give(const Input& input);

 private:
  const Recording& recording_;
  Perception& perception_;
  bool needs_ticks_ = false;
};

// Gives `perception` all of a recording, and finishes it. `on_input`
// sees each input before `perception` does.
void Play(Recording& recording, Perception& perception,
          const std::function<void(const Input&)>& on_input = {});

}  // namespace lookout
