#include "lookout/client/age_gauge.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace lookout {
namespace {

using namespace std::chrono_literals;

// Subscribed at 0 on the client's clock.
class GaugeOnALink {
 public:
  explicit GaugeOnALink(std::chrono::nanoseconds clock_offset = {}) : offset_(clock_offset) {}

  // How many milliseconds it has left on arrival, or -1.
  double LeftMs(std::chrono::nanoseconds stamp, std::chrono::nanoseconds arrival, std::uint64_t run_id = 1) {
    v1::Snapshot snapshot;
    snapshot.set_run_id(run_id);
    snapshot.set_valid_for_ms(100);
    snapshot.set_monotonic_ns((stamp + offset_).count());
    const auto expiry = gauge_.Expiry(snapshot, AgeGauge::Time(arrival));
    return expiry ? (expiry->time_since_epoch() - arrival) / 1.0ms : -1;
  }

 private:
  std::chrono::nanoseconds offset_;
  AgeGauge gauge_{AgeGauge::Time()};
};

TEST(AgeGauge, CountsTimeInABufferWhateverTheDaemonsClockReads) {
  for (const auto offset : {0h, -5000h, 5000h}) {
    GaugeOnALink link(offset);
    EXPECT_EQ(link.LeftMs(10ms, 11ms), 0);
    EXPECT_NEAR(link.LeftMs(30ms, 31ms), 100, 0.1);
    EXPECT_NEAR(link.LeftMs(50ms, 111ms), 40, 0.1);
    EXPECT_EQ(link.LeftMs(70ms, 5s), 0);
    EXPECT_NEAR(link.LeftMs(5s, 5001ms), 100, 0.1);
  }
}

TEST(AgeGauge, IsNotSetByASnapshotThatMayHaveWaited) { EXPECT_EQ(GaugeOnALink().LeftMs(10ms, 101ms), -1); }

TEST(AgeGauge, DoesNotHoldForAnotherRun) {
  GaugeOnALink link;
  link.LeftMs(0ms, 1ms);
  EXPECT_EQ(link.LeftMs(20ms, 21ms, 2), -1);
}

TEST(AgeGauge, FollowsDriftingClocksButNotAGrowingBacklog) {
  const auto left_after_a_day = [](std::chrono::microseconds slip_a_second) {
    GaugeOnALink link;
    double left_ms = 0;
    for (int s = 0; s < 86'400; ++s) left_ms = link.LeftMs(s * 1s, s * (1s + slip_a_second));
    return left_ms;
  };
  EXPECT_NEAR(left_after_a_day(200us), 100, 0.1);
  EXPECT_NEAR(left_after_a_day(-200us), 100, 0.1);
  EXPECT_EQ(left_after_a_day(1000us), 0);
}

TEST(AgeGauge, NoStampLengthensALife) {
  GaugeOnALink link;
  link.LeftMs(0ms, 1ms);
  EXPECT_LE(link.LeftMs(std::chrono::nanoseconds::max(), 2ms), 100);
  EXPECT_EQ(link.LeftMs(std::chrono::nanoseconds::min(), 3ms), 0);
}

}  // namespace
}  // namespace lookout
