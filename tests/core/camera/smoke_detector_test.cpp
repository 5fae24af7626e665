#include "core/camera/smoke_detector.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "apps/daemon/allocation_count.hpp"
#include "core/camera/painting.hpp"

namespace lookout {
namespace {

// Six directions wide: 0 to 2 in the left half, and 69 to 71 in the right.
class SmokeDetectorTest : public testing::Test {
 protected:
  static constexpr int kWidthPx = 240;
  static constexpr int kHeightPx = 120;

  using Film = std::function<float(int x, int y, float progress)>;

  static float Bricks(int x, int y) { return 90 + 45 * Speckle(x / 9, y / 9) + 8 * Speckle(x / 2, y / 2); }
  static float Veiled(int x, int y, float thickness, float grey = 170) {
    return std::lerp(grey, Bricks(x, y), std::exp(-3 * thickness));
  }

  GreyImage Shoot(const Film& film, float progress) {
    ++shots_;
    return Paint(kWidthPx, kHeightPx,
                 [&](int x, int y) { return film(x, y, progress) + 1.5F * Speckle(x, y + 999 * shots_); });
  }

  // The directions that were veiled at any time.
  Directions Play(const Film& film, int steps = 15) {
    Directions ever;
    for (int step = 0; step <= steps; ++step) {
      now += std::chrono::milliseconds(66);
      view = detector.Judge(Shoot(film, static_cast<float>(step) / static_cast<float>(steps)), now);
      ever |= view.veiled;
    }
    return ever;
  }

  SmokeDetector detector{{Intrinsics::Ideal(kWidthPx, kHeightPx, Radians(30.0F)), {}}, nullptr};
  Instant now;
  SmokeView view;

 private:
  int shots_ = 0;
};

TEST_F(SmokeDetectorTest, SmokeVeilsItsOwnDirectionsUntilItClears) {
  const auto on_the_left = [](int x, int y, float thickness) {
    return Veiled(x, y, x < 125 ? thickness : 0);
  };
  Play(on_the_left);
  EXPECT_EQ(view.judged.count(), 6U);
  EXPECT_EQ(view.veiled, Directions(0b111));
  Play([&](int x, int y, float) { return on_the_left(x, y, 1); }, 100);
  EXPECT_EQ(view.veiled, Directions(0b111));
  Play([&](int x, int y, float progress) { return on_the_left(x, y, 1 - progress); });
  EXPECT_TRUE(view.veiled.none());
}

TEST_F(SmokeDetectorTest, BlackSmokeIsSmoke) {
  Play([](int x, int y, float progress) { return Veiled(x, y, progress, 35); });
  EXPECT_EQ(view.veiled.count(), 6U);
}

TEST_F(SmokeDetectorTest, DarknessIsNotJudged) {
  EXPECT_TRUE(Play([](int x, int y, float progress) { return Veiled(x, y, progress, 0); }).none());
  EXPECT_TRUE(view.judged.none());
}

TEST_F(SmokeDetectorTest, GlareIsNotJudged) {
  EXPECT_TRUE(Play([](int x, int y, float progress) { return Bricks(x, y) + 200 * progress; }, 30).none());
  EXPECT_TRUE(view.judged.none());
}

TEST_F(SmokeDetectorTest, AnExposureStepIsNotSmoke) {
  for (const float gain : {0.3F, 2.0F, 4.0F}) {
    EXPECT_TRUE(
        Play([&](int x, int y, float progress) { return Bricks(x, y) * (progress < 0.5F ? 1 : gain); }, 6)
            .none());
  }
}

TEST_F(SmokeDetectorTest, BlurIsNotSmokeEvenIfItWipesOutAllTexture) {
  const auto gravel = [](int x, int y, float progress) {
    const int side = 1 + static_cast<int>(progress * 5);
    float sum = 0;
    for (int i = 0; i < side * side; ++i) sum += Speckle((x + i % side) / 2, (y + i / side) / 2);
    return 120 + 40 * sum / static_cast<float>(side * side);
  };
  EXPECT_TRUE(Play(gravel, 10).none());
}

TEST_F(SmokeDetectorTest, TurningToABlankWallOrTheSkyIsNotSmokeAtAnyPace) {
  for (const int steps : {4, 12, 60}) {
    const auto turning = [](int x, int y, float progress) {
      const int along = x + static_cast<int>(progress * (kWidthPx + 20));
      return along < kWidthPx ? Bricks(along, y) : 160;
    };
    EXPECT_TRUE(Play(turning, steps).none()) << steps;
    EXPECT_EQ(view.judged.count(), 6U);
  }
}

TEST_F(SmokeDetectorTest, ImagesFarApartInTimeAreNotCompared) {
  for (int step = 0; step <= 15; ++step) {
    const GreyImage image = Shoot([](int x, int y, float progress) { return Veiled(x, y, progress); },
                                  static_cast<float>(step) / 15);
    EXPECT_TRUE(detector.Judge(image, now += std::chrono::seconds(5)).veiled.none());
  }
}

TEST_F(SmokeDetectorTest, AnImageOfAnotherSizeIsNotJudged) {
  EXPECT_EQ(detector.Judge(Paint(kWidthPx, 80, Bricks), now), SmokeView{});
  EXPECT_EQ(detector.Judge({}, now), SmokeView{});
}

TEST_F(SmokeDetectorTest, AllocatesNothingOnceWarm) {
  const Film smoke = [](int x, int y, float progress) { return Veiled(x, y, progress); };
  Play(smoke);
  const GreyImage image = Shoot(smoke, 1);
  const std::uint64_t before = AllocationCount();
  view = detector.Judge(image, now + std::chrono::milliseconds(66));
  EXPECT_EQ(AllocationCount(), before);
  EXPECT_TRUE(view.veiled.any());
}

}  // namespace
}  // namespace lookout
