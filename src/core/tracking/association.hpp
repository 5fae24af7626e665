#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/tracking/assignment.hpp"
#include "core/tracking/association_method.hpp"
#include "core/tracking/joint_association.hpp"
#include "core/tracking/sharing.hpp"
#include "core/tracking/sighting.hpp"
#include "core/tracking/sighting_grid.hpp"
#include "core/tracking/track.hpp"

namespace lookout {

// The tracks that have a claim to one sighting, by index.
struct Claims {
  // Its one-to-one match, which takes its shape and kind from it.
  std::optional<std::size_t> owner;

  // A vehicle, other than the owner, of which it is a fragment.
  std::optional<std::size_t> host;

  // The sighting of a new vehicle, of which it is a fragment.
  std::optional<std::size_t> bulk;

  // Compact tracks with no match of their own, which are expected inside it.
  boost::container::static_vector<std::uint32_t, kMaxSharers - 1> guests;
};

// Decides which tracks the sightings of a sweep belong to.
class Association {
 public:
  // Room for this many tracks, and as many sightings.
  Association(std::size_t capacity, AssociationMethod method);

  // Gives the claims to each sighting, valid until the next call.
  std::span<const Claims> Associate(std::span<const Track> tracks, std::span<const Sighting> sightings);

  // Of the latest call, by the track's index. GNN has none.
  [[nodiscard]] MatchDoubt DoubtOf(std::size_t track) const {
    return doubts_.empty() ? MatchDoubt{} : doubts_[track];
  }

 private:
  // A track with sightings near it, and so a row of the assignment.
  struct Candidate {
    std::uint32_t track = 0;
    std::optional<std::uint32_t> covered_by;
  };

  void Consider(std::span<const Track> tracks, std::uint32_t index, std::span<const Sighting> sightings,
                std::span<const std::uint32_t> near);
  void SettleClaims(std::span<const Track> tracks, std::span<const Sighting> sightings);
  void FindPartsOfNewVehicles(std::span<const Sighting> sightings);
  void OfferByProbability();
  [[nodiscard]] MatchDoubt WeighRivals(const Track& track, std::size_t row, std::size_t match,
                                       std::span<const Sighting> sightings) const;

  SightingGrid grid_;
  Assignment assignment_;
  std::optional<JointAssociation> joint_;  // With JPDA.
  std::vector<MatchDoubt> doubts_;
  std::vector<Candidate> candidates_;
  std::vector<Claims> claims_;
};

}  // namespace lookout
