#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>

#include "core/learning/experience.hpp"
#include "core/perception/snapshot.hpp"

namespace lookout {

// What a teacher has lately called each track. It is kept out of the tracker, where a kind shapes the box and
// the motion, so that no teacher can move or end a track.
class TaughtKinds {
 public:
  // The teacher's greatest share in a kind's probability. A lead of 2/3 for another kind outweighs it.
  static constexpr float kMostWeight = 0.4F;

  // When it is full, the track that was named longest ago is forgotten.
  void Add(const TeacherLabel& label);

  void Sharpen(Snapshot& snapshot) const;

 private:
  static constexpr std::size_t kMostTracks = 256;

  struct Votes {
    std::uint64_t track = 0;
    Instant time{};
    KindProbabilities by_kind{};
  };

  boost::container::static_vector<Votes, kMostTracks> votes_;  // In the order of their tracks.
};

}  // namespace lookout
