#pragma once

#include "base/time.hpp"
#include "perception/inputs.hpp"
#include "perception/observer.hpp"
#include "perception/options.hpp"

namespace lookout {

// The whole pipeline, from datagrams to snapshots. What comes out depends on the calls made and on nothing
// else.
class Perception {
 public:
  Perception(const PerceptionOptions& options, PerceptionObserver& observer);

  // The first data packet to arrive at or after `snapshot_due()` gives a snapshot.
  void Process(const Datagram& datagram);

  // Gives exactly one snapshot.
  void Process(const Cloud& cloud);

  // Says that `now` has come with no more input. Gives a snapshot if `deadline()` has passed.
  void Tick(Instant now);

  // Ends a recording: finishes the last, partial turn and gives a last snapshot of it.
  void Finish();

  // Both are in the past until the first call.
  [[nodiscard]] Instant snapshot_due() const;
  [[nodiscard]] Instant deadline() const;
};

}  // namespace lookout
