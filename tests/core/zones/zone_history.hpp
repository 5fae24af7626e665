#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "core/zones/zone.hpp"

namespace lookout {

void PrintTo(ZoneState state, std::ostream* out);

// Of the cases that were added. It is NaN without any, so that it meets no limit.
class Percentage {
 public:
  void Add(bool holds) {
    ++count_;
    holding_ += holds ? 1 : 0;
  }
  [[nodiscard]] double value() const { return 100 * holding_ / count_; }

 private:
  double count_ = 0;
  double holding_ = 0;
};

// What one snapshot said of the zone.
struct ZoneVerdict {
  double time_s = 0;
  ZoneReport report;
  // Where the scene's first object really is, in the vehicle frame. NaN while it is absent.
  Eigen::Vector2f first_object_m = Eigen::Vector2f::Constant(NAN);
};

struct ZoneHistory {
  std::vector<ZoneVerdict> verdicts;

  [[nodiscard]] ZoneHistory After(double time_s) const;
  // While the centre of the scene's first object is less than so far ahead, and to either side.
  [[nodiscard]] ZoneHistory WithFirstObjectWithin(float ahead_m, float aside_m = INFINITY) const;

  [[nodiscard]] double PercentIn(ZoneState state) const;

  // Its first changes of state with their causes, for the message of a failure.
  [[nodiscard]] std::string Changes() const;
};

testing::AssertionResult IsNeverClear(const ZoneHistory& history);
// Unknown stops a vehicle just as occupied does.
testing::AssertionResult IsMostlyClear(const ZoneHistory& history, double least_percent = 90);

}  // namespace lookout
