#include "io/host/arrival_clock.hpp"

#include <gtest/gtest.h>

#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr Instant kQueueStart{100s};
constexpr Duration kFirstOffset = 1'700'000'000s;

Duration StampAt(Duration after_start, Duration unix_offset) {
  return (kQueueStart + after_start).time_since_epoch() + unix_offset;
}

TEST(ArrivalClock, PacketsOnBothSidesOfALargeStepKeepTheirTimes) {
  for (const Duration offset : {kFirstOffset + 1h, kFirstOffset - 1h}) {
    ArrivalClock clock(kQueueStart, kFirstOffset);
    EXPECT_EQ(clock.Map(StampAt(1s, kFirstOffset), kQueueStart + 3s, offset), kQueueStart + 1s);
    EXPECT_EQ(clock.Map(StampAt(2s, offset), kQueueStart + 3s, offset), kQueueStart + 2s);
  }
}

TEST(ArrivalClock, APacketFromBetweenTwoStepsIsTakenToBeOld) {
  ArrivalClock clock(kQueueStart, kFirstOffset);
  EXPECT_EQ(clock.Map(StampAt(1s, kFirstOffset + 1h), kQueueStart + 3s, kFirstOffset), kQueueStart);
}

TEST(ArrivalClock, NoStepMakesAPacketNewerAndAnEmptyQueueEndsTheDoubt) {
  ExpectProperty([] {
    const Duration offset = kFirstOffset + 1ms * *rc::gen::inRange(-3000, 3000);
    const Duration stepped_at = 1ms * *rc::gen::inRange(0, 1000);
    ArrivalClock clock(kQueueStart, kFirstOffset);
    for (Duration sent = 10ms; sent < 1s; sent += 10ms) {
      const Duration stamp = StampAt(sent, sent < stepped_at ? kFirstOffset : offset);
      RC_ASSERT(clock.Map(stamp, kQueueStart + 1s, offset) <= kQueueStart + sent);
    }
    clock.NoteEmptyQueue(offset);
    RC_ASSERT(clock.Map(StampAt(5s, offset), kQueueStart + 6s, offset) == kQueueStart + 5s);
  });
}

}  // namespace
}  // namespace lookout
