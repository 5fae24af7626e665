#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/pairing.hpp"

namespace lookout {

// CLEAR-MOT and IDF1 take a track for an object from this similarity on.
constexpr float kMatchingSimilarity = 0.5F;

struct TrackedFrame {
  std::vector<int> objects;
  std::vector<std::uint64_t> tracks;
  // The pairs that are at all alike, by their places in those two lists. The gain is their similarity, up
  // to 1.
  std::vector<Pairing> alike;
};

// What the scores are made of. Those of several sequences add up. Scores are in per cent.
struct TrackingCounts {
  // HOTA's thresholds of similarity are 0.05, 0.1 ... 0.95.
  static constexpr std::size_t kLevels = 19;
  static constexpr float Threshold(std::size_t level) {
    return static_cast<float>(level + 1) / (kLevels + 1);
  }

  double objects = 0;

  // Bernardin and Stiefelhagen, 2008.
  Tally clear;
  double switches = 0;
  double similarity_sum = 0;

  // Ristani and others, 2016.
  Tally identity;

  // Luiten and others, 2021.
  std::array<Tally, kLevels> detection{};
  std::array<double, kLevels> association_sum{};

  TrackingCounts& operator+=(const TrackingCounts& other);

  [[nodiscard]] double Mota() const;
  [[nodiscard]] double Motp() const { return Percent(similarity_sum, clear.right); }
  [[nodiscard]] double Idf1() const { return identity.F1(); }
  [[nodiscard]] double DetA(std::size_t level) const;
  [[nodiscard]] double AssA(std::size_t level) const;
  [[nodiscard]] double Hota(std::size_t level) const;

  // One of the last three, over all thresholds.
  [[nodiscard]] double MeanOf(double (TrackingCounts::*score)(std::size_t) const) const;
};

// Of one sequence.
TrackingCounts CountTracking(std::span<const TrackedFrame> frames);

}  // namespace lookout
