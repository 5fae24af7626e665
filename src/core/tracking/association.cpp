#include "core/tracking/association.hpp"

#include <algorithm>
#include <cmath>

#include "core/tracking/shape.hpp"

namespace lookout {
namespace {

constexpr double kGateChiSquared = 9.21;  // Keeps 99 % of true matches in two dimensions.
constexpr double kGateSigmas = 3;

// Clusters split, join and are cut anew, which moves them further than their noise does.
constexpr double kRecuttingSigmaM = 0.12;

// What a perfect match gains over a track that is missed and another that is born.
constexpr double kMatchGain = 20;

// Bounds the work in a thick cloud of specks. A sighting that no track gets round to starts its own.
constexpr std::size_t kMostRivals = 64;
constexpr std::size_t kMostRivalsOfYoung = 16;

constexpr double kMismatchCost = 3;  // For sizes, or kinds, as different as can be.
constexpr double kYouthCost = 4;     // What is new may be an observation of a foot of someone who is known.
constexpr float kHeightGapM = 0.5F;  // Things further above each other than this are not the same.
constexpr double kMostGrowthOfPersonM = 1.2;
constexpr float kMostPointGrowth = 30;
constexpr double kWidestFigureM = 1;
constexpr float kShortestFigureM = 0.5F;
constexpr double kFragmentMarginM = 0.35;
constexpr double kFarEndDoubtM = 1;
constexpr float kTallCarM = 2;
constexpr double kGuestMarginM = 0.1;

bool OverlapsInHeight(const Track& track, const Sighting& sighting) {
  // Far off, the next ring to find it may be a degree or two higher or lower.
  const float gap_m = kHeightGapM + 0.02 * (sighting.centroid_m - sighting.viewpoint.position_m).norm();
  return sighting.bottom_m < track.top_m() + gap_m && track.bottom_m() < sighting.top_m + gap_m;
}

double Mismatch(double first, double second) { return std::abs(first - second) / (first + second); }

// From 0 to 1.
double KindMismatch(const KindProbabilities& first, const KindProbabilities& second) {
  return (Eigen::Array4f(first.data()) - Eigen::Array4f(second.data())).abs().sum() / 2;
}

bool LooksLikePerson(const Sighting& sighting) {
  const Kind kind = Likeliest(sighting.kinds);
  return kind == Kind::kPedestrian || kind == Kind::kCyclist;
}

bool IsSmall(const Sighting& sighting) { return sighting.box.length_m() < kWidestFigureM; }

bool IsPlainlySmall(const Sighting& sighting) {
  constexpr std::uint32_t kAmplePoints = 50;
  return IsSmall(sighting) && sighting.point_count >= kAmplePoints;
}

bool StandsOnItsOwn(const Sighting& sighting) {
  return IsSmall(sighting) && sighting.top_m - sighting.bottom_m > kShortestFigureM &&
         sighting.bottom_m - sighting.ground_m < kShortestFigureM;
}

// What a vehicle takes in makes its box grow, so somebody who walks away would drag it along for ever. Small
// things must therefore lie within it as it is.
bool IsFragmentOf(const Box& vehicle, const Sighting& sighting) {
  const double margin_m = !IsSmall(sighting) ? kFragmentMarginM : StandsOnItsOwn(sighting) ? 0.01 : 0.05;
  return !LooksLikePerson(sighting) &&
         std::ranges::all_of(sighting.outline, [&](const Eigen::Vector2d& corner_m) {
           return vehicle.Holds(corner_m, margin_m);
         });
}

// Where a vehicle is only guessed to go on, a child may be standing instead.
bool IsHiddenPartOf(const Box& whole, const Sighting& sighting) {
  return !StandsOnItsOwn(sighting) && IsFragmentOf(whole, sighting);
}

// Its far end is met at a grazing angle, and so is known only roughly.
bool IsPieceOfTruck(Box truck, const Sighting& sighting) {
  int along = 0;
  truck.size_m.maxCoeff(&along);
  truck.size_m[along] += 2 * kFarEndDoubtM;
  return !IsSmall(sighting) && IsFragmentOf(truck, sighting);
}

// A person does not turn into the wall that they come up to, nor a wall into the person who leaves it.
bool CouldBecome(const Track& track, const Box& expected, const Sighting& sighting) {
  const bool is_parked = track.is_vehicle() && !track.is_compact() && !track.is_moving();
  if (is_parked && !sighting.is_box() && IsSmall(sighting) && !IsFragmentOf(expected, sighting)) return false;
  if (sighting.is_box()) return true;
  // What is new and long may be a fast car, so it is sought far and wide, even before the beam is back at it.
  if (!track.is_established())
    return track.is_compact() || !IsPlainlySmall(sighting) ||
           expected.Holds(sighting.centroid_m, kFragmentMarginM);
  // Nor does a speck turn into the shelf beside it, or the shelf into the speck.
  const float growth = sighting.point_count / track.usual_point_count();
  if (!track.awaits_bulk() && !track.is_vehicle() && std::max(growth, 1 / growth) > kMostPointGrowth)
    return false;
  const Box& seen = sighting.box;
  if (track.may_be_person()) return seen.length_m() < expected.length_m() + kMostGrowthOfPersonM;
  return track.is_compact() || track.is_moving() || expected.Holds(seen.centre_m, kFragmentMarginM) ||
         seen.Holds(expected.centre_m, kFragmentMarginM);
}

// The cost is d^2 + ln det S, and more for a change of size or kind. Outside the gate nothing is gained.
double MatchGain(const Track& track, const Expectation& expected, const Sighting& sighting) {
  if (!CouldBecome(track, expected.box, sighting)) return 0;
  const Location location = Locate(expected.box, sighting);
  const double least_variance_m2 = kRecuttingSigmaM * kRecuttingSigmaM;
  const double variance_m2 = expected.sigma_m * expected.sigma_m + least_variance_m2 +
                             std::pow(std::min(location.sigma_m, 2 * kRecuttingSigmaM), 2);
  const double distance2 = (location.position_m - expected.box.centre_m).squaredNorm() / variance_m2;
  if (distance2 > kGateChiSquared) return 0;
  // A observation of a mover who is nearly hidden looks like nothing in particular.
  const double mismatch = Mismatch(expected.box.length_m() + 0.3, sighting.box.length_m() + 0.3) +
                          Mismatch(track.usual_point_count() + 5.0, sighting.point_count + 5.0) +
                          (track.is_moving() && track.IsFragment(sighting.point_count)
                               ? 0
                               : KindMismatch(track.kinds(), sighting.kinds));
  return kMatchGain - distance2 - 2 * std::log(static_cast<float>(variance_m2 / least_variance_m2)) -
         kMismatchCost * mismatch - (track.is_established() ? 0 : kYouthCost);
}

bool MayHost(const Track& track, const Box& expected, const Sighting& sighting) {
  if (sighting.is_box() || !track.is_vehicle()) return false;
  if (!track.is_established() && track.kind() != Kind::kVehicle) return false;
  if (track.is_long_mover() && IsPieceOfTruck(expected, sighting)) return true;
  return IsFragmentOf(expected, sighting) || IsHiddenPartOf(track.WholeAround(expected), sighting);
}

}  // namespace

Association::Association(std::size_t capacity, AssociationMethod method)
    : grid_(capacity), assignment_(capacity) {
  if (method == AssociationMethod::kJpda) {
    joint_.emplace(capacity);
    doubts_.reserve(capacity);
  }
  candidates_.reserve(capacity);
  claims_.reserve(capacity);
}

std::span<const Claims> Association::Associate(std::span<const Track> tracks,
                                               std::span<const Sighting> sightings) {
  if (sightings.empty()) return {};
  claims_.assign(sightings.size(), {});
  candidates_.clear();
  grid_.Fill(sightings);
  assignment_.Reset(sightings.size());
  if (joint_) {
    joint_->Reset(tracks.size(), sightings.size());
    doubts_.assign(tracks.size(), {});
  }

  for (std::uint32_t index = 0; index < tracks.size(); ++index) {
    auto [box, sigma_m] = tracks[index].ExpectedAt(sightings.back().time);
    if (tracks[index].kind() == Kind::kVehicle) box = tracks[index].WholeAround(box);
    const Eigen::Vector2d reach_m = box.Reach().array() + kGateSigmas * (sigma_m + kRecuttingSigmaM);
    const auto near = grid_.Near({box.centre_m - reach_m, box.centre_m + reach_m},
                                 tracks[index].is_established() ? kMostRivals : kMostRivalsOfYoung);
    if (!near.empty()) Consider(tracks, index, sightings, near);
  }
  if (joint_) OfferByProbability();
  assignment_.Solve();
  SettleClaims(tracks, sightings);
  FindPartsOfNewVehicles(sightings);
  return claims_;
}

void Association::SettleClaims(std::span<const Track> tracks, std::span<const Sighting> sightings) {
  for (std::size_t row = 0; row < candidates_.size(); ++row) {
    const auto& [track, covered_by] = candidates_[row];
    if (const auto match = assignment_.ColumnOf(row)) {
      claims_[*match].owner = track;
      if (joint_) doubts_[track] = WeighRivals(tracks[track], row, *match, sightings);
    } else if (covered_by) {
      auto& guests = claims_[*covered_by].guests;
      if (guests.size() < guests.capacity()) guests.push_back(track);
    }
  }

  // Someone who stands by a car is no part of it, and neither is a larger vehicle.
  for (Claims& claims : claims_) {
    if (!claims.host || !claims.owner) continue;
    const Track& owner = tracks[*claims.owner];
    if (owner.may_be_person() || owner.length_m() >= tracks[*claims.host].length_m()) claims.host.reset();
  }
}

// Dark paint and glass return nothing, so a car's roof or far side often comes as a cluster of its own.
void Association::FindPartsOfNewVehicles(std::span<const Sighting> sightings) {
  const auto is_new = [&](std::size_t index) {
    const Claims& claims = claims_[index];
    return !claims.owner && !claims.host && !claims.bulk && claims.guests.empty();
  };
  for (std::size_t index = 0; index < sightings.size(); ++index) {
    const Sighting& bulk = sightings[index];
    if (!is_new(index) || bulk.is_box() || bulk.is_piece || Likeliest(bulk.kinds) != Kind::kVehicle) continue;
    const Box whole = Complete(bulk.box, bulk.viewpoint.position_m);
    for (const std::uint32_t other :
         grid_.Near({whole.centre_m - whole.Reach(), whole.centre_m + whole.Reach()}, kMostRivals)) {
      const Sighting& part = sightings[other];
      if (is_new(other) && part.point_count < bulk.point_count &&
          part.top_m < std::max(bulk.top_m + kHeightGapM, bulk.ground_m + kTallCarM) &&
          IsHiddenPartOf(whole, part)) {
        claims_[other].bulk = index;
      }
    }
  }
}

// A shape cannot be averaged, so each track still gets one sighting: as many as can be expected to be right.
void Association::OfferByProbability() {
  joint_->Solve();
  for (std::size_t row = 0; row < candidates_.size(); ++row) {
    for (const auto& pair : joint_->PairsOf(row)) assignment_.Offer(row, pair.column, pair.probability);
  }
}

MatchDoubt Association::WeighRivals(const Track& track, std::size_t row, std::size_t match,
                                    std::span<const Sighting> sightings) const {
  const auto pairs = joint_->PairsOf(row);
  if (pairs.size() == 1) return {.detected = pairs.front().probability};

  const auto innovation_m = [&](const Sighting& sighting) -> Eigen::Vector2d {
    const Box expected = track.ExpectedAt(sighting.time).box;
    return Locate(expected, sighting).position_m - expected.centre_m;
  };
  const Eigen::Vector2d matched_m = innovation_m(sightings[match]);
  MatchDoubt doubt{.detected = 0};
  for (const auto& pair : pairs) {
    doubt.detected += pair.probability;
    if (pair.column == match) continue;
    const Eigen::Vector2d offset_m = innovation_m(sightings[pair.column]) - matched_m;
    doubt.offset_m += pair.probability * offset_m;
    doubt.spread_m2 += pair.probability * offset_m * offset_m.transpose();
  }
  doubt.offset_m /= doubt.detected;
  doubt.spread_m2 = doubt.spread_m2 / doubt.detected - doubt.offset_m * doubt.offset_m.transpose();
  return doubt;
}

void Association::Consider(std::span<const Track> tracks, std::uint32_t index,
                           std::span<const Sighting> sightings, std::span<const std::uint32_t> near) {
  const Track& track = tracks[index];
  Candidate& candidate = candidates_.emplace_back(Candidate{index, std::nullopt});
  for (const std::uint32_t column : near) {
    const Sighting& sighting = sightings[column];
    if (!OverlapsInHeight(track, sighting)) continue;
    const Expectation expected = track.ExpectedAt(sighting.time);

    auto& host = claims_[column].host;
    if (MayHost(track, expected.box, sighting) && (!host || tracks[*host].length_m() < track.length_m())) {
      host = index;
    }
    if (track.WasSeenInTurnOf(sighting) && !track.awaits_bulk()) continue;

    if (const double gain = MatchGain(track, expected, sighting); gain > 0) {
      if (joint_) {
        joint_->Offer(candidates_.size() - 1, column, std::exp(gain / 2));
      } else {
        assignment_.Offer(candidates_.size() - 1, column, gain);
      }
    }
    if (!sighting.is_box() && track.is_compact() && track.is_established() &&
        sighting.box.Holds(expected.box.centre_m, kGuestMarginM)) {
      candidate.covered_by = column;
    }
  }
}

}  // namespace lookout
