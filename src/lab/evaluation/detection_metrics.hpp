#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lab/evaluation/report.hpp"

// Scores are in per cent, and NaN where there is nothing to count.
namespace lookout {

struct Tally {
  double right = 0;
  double wrong = 0;
  double missed = 0;

  Tally& operator+=(const Tally& other);

  [[nodiscard]] double Precision() const { return Percent(right, right + wrong); }
  [[nodiscard]] double Recall() const { return Percent(right, right + missed); }
  [[nodiscard]] double F1() const { return Percent(2 * right, 2 * right + wrong + missed); }
};

// Of those that are not NaN.
double Mean(std::span<const double> values);

// The value that this part of them do not exceed, between two of them if need be.
double Quantile(std::vector<double> values, double part);

// The mean F1 of the classes that occur in the truth.
double MacroF1(std::span<const Tally> classes);

struct RankedDetection {
  float score = 0;
  bool is_right = false;
};

// At each of the recalls 1/40 ... 1: the best precision at that recall or more, from 0 to 1.
std::vector<Xy> PrecisionByRecall(std::vector<RankedDetection> detections, std::size_t truth_count);
double AveragePrecision(const std::vector<RankedDetection>& detections, std::size_t truth_count);

}  // namespace lookout
