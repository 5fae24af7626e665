#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/motion/scan_matcher.hpp"

namespace lookout {

// Finds the motion with little to go on: at the start, after an outage, or where it was adrift. It tries
// shifts of up to 3.5 m and 7 degrees, and counts each surface once however many returns it has.
class MotionSearch {
 public:
  static constexpr double kReachM = 3.5;

  struct Found {
    Kinematics motion;
    Drift drift;
    bool is_ambiguous = false;  // Another shift fits about as well.
    float share = 0;            // Of the surfaces that fit.
  };

  explicit MotionSearch(std::size_t most_samples);

  // The twist that makes the last turn fit the one before it, both of which end at `guess.time` and are in
  // order. The pose is left as it is. Nothing if they cannot leave it adrift in fewer than `most_adrift` + 1
  // directions.
  std::optional<Found> FindTwist(std::span<const SampledReturn> samples, Duration turn_period,
                                 const Kinematics& guess, const SensorRig& rig, int most_adrift);

  // The pose at which the last turn of the last call fits `map`. The twist is left as it is.
  Found FindPlace(const Kinematics& guess, const SensorRig& rig, SurfaceMap& map);

  // Where wheels can tell the motion, a search must be far surer before it overrules them.
  void SetAided(bool is_aided) { is_aided_ = is_aided; }

 private:
  struct Trial {
    Kinematics motion;
    float score = 0;
  };

  void MapOneTurn(std::span<const SampledReturn> turn, const Kinematics& motion, const SensorRig& rig);
  Drift PickWitnesses(std::span<const SampledReturn> turn, const Kinematics& motion, const SensorRig& rig);
  Trial Align(std::span<const SampledReturn> samples, Kinematics motion, const SensorRig& rig,
              SurfaceMap& map, int first_round);
  [[nodiscard]] Drift DriftOfMatches(std::span<const SampledReturn> samples, bool fitting_only) const;

  SurfaceMap scratch_;
  ScanMatcher matcher_;
  std::vector<SampledReturn> witnesses_;
  std::vector<std::uint8_t> is_taken_;  // By voxel.
  std::vector<Trial> trials_;
  bool is_aided_ = false;
};

}  // namespace lookout
