#pragma once

#include <cstdint>
#include <deque>
#include <stdexcept>

#include "faults/rig/reel.hpp"
#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// A packet that really went to the daemon. It arrived between these two instants.
struct SentPacket {
  PacketTruth truth;
  Instant from;
  Instant until;
  Duration overdue{};  // The sender was held up this long, as no real sensor is.
};

class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline Instant TimeOf(const v1::Snapshot& snapshot) { return Instant(Duration(snapshot.monotonic_ns())); }

// Holds every snapshot of one run against what was sent. It asks for no speed: a daemon that is slow and says
// so passes.
class Checker {
 public:
  // In order, and before any snapshot that may hold it is checked.
  void Note(const SentPacket& packet) { sent_.push_back(packet); }

  // Throws Violation. The snapshot had not yet reached the subscriber at `missing_at`.
  void Check(const v1::Snapshot& snapshot, Instant missing_at);

  // Whether the last snapshot was OK, and had to show the person.
  [[nodiscard]] bool demanded_the_person() const { return demanded_the_person_; }

 private:
  // When the packets arrived that a snapshot may claim to see by.
  struct Sight {
    Instant oldest;
    Instant newest;
  };

  void CheckOrderAndDelay(const v1::Snapshot& snapshot, Instant missing_at);
  [[nodiscard]] Sight SightAt(Instant time) const;
  void CheckSight(const v1::Snapshot& snapshot, const Sight& sight) const;
  [[nodiscard]] const PacketTruth* SurelyShownPerson(const Sight& sight) const;

  std::deque<SentPacket> sent_;
  std::uint64_t next_sequence_ = 0;
  Instant last_time_;
  int late_in_a_row_ = 0;
  bool demanded_the_person_ = false;
};

}  // namespace lookout
