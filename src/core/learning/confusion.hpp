#pragma once

#include <Eigen/Core>
#include <algorithm>

#include "core/base/kind.hpp"

namespace lookout {

// How often each kind was taken for each. A score with nothing to count is 0.
class Confusion {
 public:
  void Add(Kind truth, Kind answer) { ++counts_(Index(truth), Index(answer)); }

  [[nodiscard]] int Count(Kind truth) const { return counts_.row(Index(truth)).sum(); }
  [[nodiscard]] double Precision(Kind kind) const { return RightOver(kind, Answers(kind)); }
  [[nodiscard]] double Recall(Kind kind) const { return RightOver(kind, Count(kind)); }
  [[nodiscard]] double F1(Kind kind) const { return 2 * RightOver(kind, Count(kind) + Answers(kind)); }

  // Means over the kinds that there are: of recall, and of F1.
  [[nodiscard]] double BalancedAccuracy() const { return MeanOverKinds(&Confusion::Recall); }
  [[nodiscard]] double MacroF1() const { return MeanOverKinds(&Confusion::F1); }

 private:
  using Counts = Eigen::Matrix<int, kKindCount, kKindCount>;

  static int Index(Kind kind) { return static_cast<int>(kind); }
  [[nodiscard]] int Answers(Kind kind) const { return counts_.col(Index(kind)).sum(); }
  [[nodiscard]] double RightOver(Kind kind, int total) const {
    return static_cast<double>(counts_(Index(kind), Index(kind))) / std::max(total, 1);
  }

  [[nodiscard]] double MeanOverKinds(double (Confusion::*score)(Kind) const) const {
    double sum = 0;
    int kinds = 0;
    for (const Kind kind : {Kind::kUnknown, Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle}) {
      sum += (this->*score)(kind);
      kinds += Count(kind) > 0 ? 1 : 0;
    }
    return sum / std::max(kinds, 1);
  }

  Counts counts_ = Counts::Zero();
};

}  // namespace lookout
