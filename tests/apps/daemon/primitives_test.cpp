#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <thread>
#include <vector>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/doorbell.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

TEST(FreshQueue, BehavesAsAQueueThatLosesItsOldest) {
  ExpectProperty([] {
    const auto capacity = *rc::gen::inRange<std::uint16_t>(1, 6);
    FreshQueue<int> queue(capacity);
    std::deque<int> expected;
    int next = 0;
    for (const int pushes : *rc::gen::container<std::vector<int>>(rc::gen::element(0, 0, 0, 1, 2, 7, 23))) {
      for (int i = 0; i < pushes; ++i) {
        queue.Push(next);
        expected.push_back(next++);
        if (expected.size() > capacity) expected.pop_front();
      }
      const int* item = queue.Pop();
      RC_ASSERT((item == nullptr) == expected.empty());
      if (item == nullptr) continue;
      RC_ASSERT(*item == expected.front());
      expected.pop_front();
    }
  });
}

TEST(FreshQueue, AnItemInHandOutlastsAnyNumberOfPushes) {
  FreshQueue<int> queue(2);
  queue.Push(1);
  const int* held = queue.Pop();
  for (int i = 2; i < 20; ++i) queue.Push(i);
  EXPECT_EQ(*held, 1);
}

TEST(FreshQueue, UnderStressItemsArriveWholeAndInOrderAndTheLastAlwaysDoes) {
  constexpr int kItems = 200'000;
  using Item = std::array<int, 32>;
  for (const std::uint16_t capacity : {1, 3, 64}) {
    FreshQueue<Item> queue(capacity);
    const std::jthread writer([&] {
      Item item;
      for (int i = 1; i <= kItems; ++i) {
        item.fill(i);
        queue.Push(item);
      }
    });
    for (int last = 0; last < kItems;) {
      const Item* item = queue.Pop();
      if (item == nullptr) continue;
      ASSERT_GT(item->front(), last);
      last = item->front();
      ASSERT_EQ(std::ranges::count(*item, last), item->size());
    }
  }
}

// A lost ring would leave both threads waiting.
TEST(Doorbell, UnderStressNoRingIsLost) {
  constexpr int kRounds = 2000;
  Doorbell question;
  Doorbell answer;
  std::atomic<int> answered = 0;
  const std::jthread other([&] {
    for (int i = 0; i < kRounds; ++i) {
      question.Wait();
      ++answered;
      answer.Ring();
    }
  });
  for (int i = 1; i <= kRounds; ++i) {
    question.Ring();
    answer.WaitUntil(Now() + std::chrono::hours(1));
    EXPECT_EQ(answered, i);
  }
}

TEST(Doorbell, SleepsUntilTheDeadlineIfNobodyRings) {
  const Instant deadline = Now() + std::chrono::milliseconds(20);
  Doorbell().WaitUntil(deadline);
  EXPECT_GE(Now(), deadline);
}

}  // namespace
}  // namespace lookout
