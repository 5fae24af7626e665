#include "sensors/common/sensor_clock.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "sensors/velodyne/packet_format.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(SensorClock, RemovesJitterThroughDriftAndTheTopOfTheHour) {
  for (const double drift : {-200e-6, 0.0, 200e-6}) {
    SensorClock clock;
    std::minstd_rand random(1);
    for (std::int64_t ms = 0; ms < 20'000; ++ms) {
      const Instant fired(1h + FromSeconds(1e-3 * ms * (1 + drift)));
      const Duration delay = std::chrono::microseconds(random() % 3000);
      const Instant time =
          clock.Map((kStampsPerHour - 10'000'000 + 1000 * ms) % kStampsPerHour, fired + delay);
      if (ms < 500) continue;
      ASSERT_LT(std::chrono::abs(time - fired), 250us) << "at " << ms << " ms with drift " << drift;
    }
  }
}

TEST(SensorClock, RecoversFromAStepThatLeavesItBehind) {
  SensorClock clock;
  for (int ms = 0; ms < 1000; ++ms) clock.Map(1000 * ms, Instant(1ms * ms));
  Instant time;
  for (int ms = 1000; ms <= 1600; ++ms) time = clock.Map(1000 * ms, Instant(1ms * ms + 30ms));
  EXPECT_EQ(time, Instant(1630ms));
}

TEST(SensorClock, StaysNearArrivalAndRunsForwardsWhateverTheStamps) {
  ExpectProperty([](const std::vector<std::pair<std::uint32_t, std::uint32_t>>& stamps_and_waits) {
    SensorClock clock;
    Instant arrival;
    Instant last;
    for (const auto& [stamp_us, wait_ns] : stamps_and_waits) {
      arrival += Duration(wait_ns);
      const Instant time = clock.Map(stamp_us, arrival);
      RC_ASSERT(time >= last);
      RC_ASSERT(time <= arrival);
      RC_ASSERT(time >= arrival - SensorClock::kMaxLag);
      last = time;
    }
  });
}

}  // namespace
}  // namespace lookout
