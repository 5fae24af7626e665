#pragma once

#include <cstdint>

namespace lookout {

enum class AssociationMethod : std::uint8_t {
  kGnn,   // Global nearest neighbour: the one likeliest pairing of tracks and sightings.
  kJpda,  // Joint probabilistic data association: all pairings, each by its probability.
};

constexpr AssociationMethod kDefaultAssociation = AssociationMethod::kGnn;

}  // namespace lookout
