#include <gmock/gmock.h>

#include <vector>

#include "core/tracking/tracker.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;
using testing::SizeIs;

BoxDetection CarBox(float x_m, float y_m, float score = 5, float heading_rad = 0) {
  return {{{x_m, y_m}, 4.4F, 1.8F, heading_rad}, 0, 1.5F, Kind::kVehicle, score};
}

BoxDetection PersonBox(float x_m, float y_m) {
  return {{{x_m, y_m}, 0.7F, 0.6F, 0}, 0, 1.7F, Kind::kPedestrian, 3};
}

class TrackerOfBoxes : public testing::TestWithParam<AssociationMethod> {
 protected:
  std::vector<TrackReport> See(const std::vector<BoxDetection>& boxes, const PlanarPose& pose = {}) {
    now_ += 100ms;
    tracker_.Update(BoxFrame{now_, 100ms, pose, boxes});
    std::vector<TrackReport> reports;
    tracker_.Report(now_, {pose}, reports);
    return reports;
  }

  Tracker tracker_{0, GetParam()};
  Instant now_;
};

INSTANTIATE_TEST_SUITE_P(, TrackerOfBoxes, testing::Values(AssociationMethod::kGnn, AssociationMethod::kJpda),
                         [](const auto& method) { return method.index == 0 ? "Gnn" : "Jpda"; });

TEST_P(TrackerOfBoxes, ACarThatKeepsPaceHasTheVehiclesSpeedWhicheverEndIsCalledItsFront) {
  std::vector<TrackReport> reports;
  for (int frame = 0; frame < 15; ++frame)
    reports = See({CarBox(20, 3, 5, Radians(frame % 2 * 180.0F))}, {{frame, 0}, 0});
  ASSERT_THAT(reports, SizeIs(1));
  EXPECT_EQ(reports[0].id, 1U);
  EXPECT_EQ(reports[0].kind, Kind::kVehicle);
  EXPECT_NEAR(reports[0].velocity_mps.x(), 10, 0.2);
  EXPECT_NEAR(reports[0].box.centre_m.x(), 20, 0.05);
  EXPECT_NEAR(reports[0].box.heading_rad, 0, 0.01);
  EXPECT_FLOAT_EQ(reports[0].box.length_m, 4.4F);
  EXPECT_FLOAT_EQ(reports[0].top_m, 1.5F);
}

TEST_P(TrackerOfBoxes, WhatIsMissedCoastsIsThenLeftOutAndComesBackUnderItsId) {
  for (int frame = 0; frame < 10; ++frame) See({CarBox(10 + frame, 0)});
  EXPECT_NEAR(See({}).at(0).box.centre_m.x(), 20, 0.1);
  See({});
  EXPECT_THAT(See({}), IsEmpty());
  EXPECT_EQ(See({CarBox(23, 0)}).at(0).id, 1U);
}

TEST_P(TrackerOfBoxes, SureAndLastingBoxesScoreHigher) {
  for (int frame = 0; frame < 10; ++frame) See({CarBox(20, 0, 5), CarBox(0, 20, 1)});
  const auto reports = See({CarBox(20, 0, 5), CarBox(0, 20, 1), CarBox(-20, 0, 1)});
  ASSERT_THAT(reports, SizeIs(3));
  EXPECT_GT(reports[0].score, reports[1].score);
  EXPECT_GT(reports[1].score, reports[2].score);
}

TEST_P(TrackerOfBoxes, TwoWhoBrushPastEachOtherKeepTheirIds) {
  std::vector<TrackReport> reports;
  for (int frame = -15; frame <= 15; ++frame)
    reports = See({PersonBox(8, 0.14F * frame), PersonBox(8.4F, -0.14F * frame)});
  ASSERT_THAT(reports, SizeIs(2));
  EXPECT_EQ(reports[0].id, 1U);
  EXPECT_NEAR(reports[0].velocity_mps.y(), 1.4, 0.1);
  EXPECT_NEAR(reports[1].velocity_mps.y(), -1.4, 0.1);
}

TEST_P(TrackerOfBoxes, ABoxInsideAVehiclesIsATrackOfItsOwn) {
  for (int frame = 0; frame < 5; ++frame)
    ASSERT_THAT(See({CarBox(10, 0), PersonBox(11.5F, 0.5F)}), SizeIs(2));
}

}  // namespace
}  // namespace lookout
