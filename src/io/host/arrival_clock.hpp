#pragma once

#include "core/base/time.hpp"

namespace lookout {

// Maps the kernel's stamps on one socket's packets onto the monotonic clock. They are in Unix time, which
// may be stepped while a packet waits, and an old packet must never pass for a new one. An offset is Unix
// time less monotonic time.
class ArrivalClock {
 public:
  ArrivalClock(Instant now, Duration unix_offset) : last_(now), earlier_offset_(unix_offset) {}

  // The result never runs backwards and never lies after `now`. In doubt it is too early.
  Instant Map(Duration unix_stamp, Instant now, Duration unix_offset);

  // No packet from before this offset was read is still waiting.
  void NoteEmptyQueue(Duration unix_offset) { earlier_offset_ = unix_offset; }

 private:
  Instant last_;
  Duration earlier_offset_;
};

}  // namespace lookout
