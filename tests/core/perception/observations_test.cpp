#include "core/perception/observations.hpp"

#include <gmock/gmock.h>

namespace lookout {
namespace {

TEST(Observations, AreTakenDespiteGapsInTheViewButNotDespiteLostPackets) {
  Health health;
  health.status = Status::kDegraded;
  LidarHealth& lidar = health.lidars.emplace_back();
  lidar.status = Status::kDegraded;
  lidar.reasons.Add(Reason::kDirectionsMissing);
  EXPECT_TRUE(IsFitToLearnFrom(health));
  lidar.reasons.Add(Reason::kPacketLoss);
  EXPECT_FALSE(IsFitToLearnFrom(health));
}

}  // namespace
}  // namespace lookout
