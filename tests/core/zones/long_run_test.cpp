#include <gmock/gmock.h>

#include <cmath>

#include "core/zones/zone_judge.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// A map that is fed by hand, so that weeks pass in a few turns. Its lidar is 1 m above a bare floor.
class LongRun : public testing::Test {
 protected:
  LongRun() {
    map_.StartLidar(0, {.elevations_rad = {Radians(-15.0F), Radians(-13.0F), Radians(-11.0F)}},
                    {.position_m = {0, 0, 1}});
    Turn();
    map_.Vouch();
    Turn();
  }

  // With `sees_ahead` false, the front half gives no packets.
  void Turn(bool sees_ahead = true) {
    for (int i = 0; i < kWedgeCount; ++i, ++number_) {
      now += 100'000us / kWedgeCount;
      const float bearing_rad = (static_cast<float>(i) + 0.5F) * kFullTurn<float> / kWedgeCount;
      const Eigen::Vector2f along(std::cos(bearing_rad), std::sin(bearing_rad));
      if (!sees_ahead && along.x() > 0) continue;
      std::vector<Point> points;
      for (const float down_deg : {15.0F, 13.0F, 11.0F}) {
        const Eigen::Vector2f place_m = along / std::tan(Radians(down_deg));
        points.push_back({.x_m = place_m.x(), .y_m = place_m.y(), .z_m = -1});
      }
      map_.Add(0, number_, {.along = along, .points = points, .indices = {}},
               {.time = now,
                .turn_period = 100ms,
                .sees = true,
                .veil_m = 100,
                .lidar_height_m = 1,
                .headroom_m = 2},
               {});
    }
    if (map_.IsReviewDue()) map_.Review();
  }

  [[nodiscard]] bool IsFreeAt(float x_m) const {
    return IsKnownFree(map_, map_.cells().IndexOf({x_m, 0}), kLyingPersonHeightM, now);
  }

  Instant now{1s};

 private:
  WorldMap map_{1, {}, 0.08F};
  WedgeNumber number_ = 0;
};

TEST_F(LongRun, BlindConeIsNotProvenAfterAMonthOfSilence) {
  EXPECT_TRUE(IsFreeAt(1.5));
  now += 30 * 24h;
  Turn();
  EXPECT_FALSE(IsFreeAt(1.5));
  EXPECT_TRUE(IsFreeAt(4));
}

TEST_F(LongRun, SideThatIsDeadForAMonthNeverTurnsFree) {
  EXPECT_TRUE(IsFreeAt(4));
  for (int half_hour = 0; half_hour < 30 * 48; ++half_hour) {
    now += 30min;
    Turn(false);
    ASSERT_FALSE(IsFreeAt(4)) << half_hour;
  }
  EXPECT_TRUE(IsFreeAt(-4));
}

}  // namespace
}  // namespace lookout
