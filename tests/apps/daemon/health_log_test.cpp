#include "apps/daemon/health_log.hpp"

#include <gmock/gmock.h>

namespace lookout {
namespace {

using namespace std::chrono_literals;

Health OneLidar(Status status, std::optional<Reason> reason = std::nullopt) {
  Health health;
  health.status = status;
  if (reason) health.reasons.Add(*reason);
  health.lidars.push_back({.status = status, .reasons = health.reasons, .packets = {}, .drops = {}});
  return health;
}

TEST(HealthLog, SaysOnceWhereNothingArrivesAfterAMomentsGrace) {
  HealthLog log({BoundPort{}}, Instant());
  const Health blind = OneLidar(Status::kBlind, Reason::kNoData);
  EXPECT_EQ(log.Update(blind, Instant(250ms)), std::nullopt);
  EXPECT_THAT(log.Update(blind, Instant(2s)).value(),
              testing::StartsWith("status BLIND. Lidar 0 on 0.0.0.0:2368; nothing arrives: check"));
  EXPECT_EQ(log.Update(blind, Instant(1h)), std::nullopt);
}

TEST(HealthLog, AFlickeringFaultFillsNoLogAndTheLastStateIsTold) {
  HealthLog log({BoundPort{}}, Instant());
  std::vector<std::string> lines;
  for (Duration now = 0s; now < 120s; now += 250ms) {
    const bool is_faulty = now >= 100s || now % 500ms != 0s;
    const Health health =
        is_faulty ? OneLidar(Status::kDegraded, Reason::kPacketLoss) : OneLidar(Status::kOk);
    if (const auto line = log.Update(health, Instant(now))) lines.push_back(*line);
  }
  EXPECT_LE(lines.size(), LineBudget::kBurst + 120s / LineBudget::kSustainedInterval);
  EXPECT_THAT(lines.back(), testing::HasSubstr("packets are missing"));
}

}  // namespace
}  // namespace lookout
