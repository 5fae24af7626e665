#include "apps/daemon/zone_log.hpp"

#include <gmock/gmock.h>

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(ZoneLog, TellsEachChangeOnceWithItsPlaceAgeAndRemedy) {
  ZoneLog log;
  std::vector<ZoneReport> reports(1);
  reports[0].zone.name = "stop";
  reports[0].causes = {{CauseKind::kNeverSeen, {1.2F, -0.5F}, Instant(1s)}};
  EXPECT_THAT(
      log.Update(reports, Instant(3s)),
      testing::ElementsAre("zone stop is unknown; a place never seen at (1.2, -0.5) m for 2.0 s: back off "
                           "until the beams reach the place, or look and run `lookout confirm`"));
  reports[0].causes[0].place_m.x() = 2;
  EXPECT_THAT(log.Update(reports, Instant(4s)), testing::IsEmpty());
  reports[0].causes.clear();
  reports[0].state = ZoneState::kClear;
  EXPECT_THAT(log.Update(reports, Instant(5s)), testing::ElementsAre("zone stop is clear"));
}

TEST(ZoneLog, AZoneThatFlickersIsToldOfRarely) {
  ZoneLog log;
  std::vector<ZoneReport> reports(1);
  std::size_t lines = 0;
  for (int step = 0; step < 400; ++step) {
    reports[0].state = step % 2 == 0 ? ZoneState::kClear : ZoneState::kOccupied;
    lines += log.Update(reports, Instant(step * 250ms)).size();
  }
  EXPECT_NEAR(lines, LineBudget::kBurst + 100s / LineBudget::kSustainedInterval, 1);
}

}  // namespace
}  // namespace lookout
