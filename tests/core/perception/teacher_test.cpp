#include <gmock/gmock.h>

#include <limits>

#include "core/classification/model.hpp"
#include "support/property.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

const Intrinsics kTeacherLens = Intrinsics::Ideal(640, 480, Radians(80.0F));
const Mount kTeacherMount{.position_m = {0, 0, 1}};
const SmokeView kClearView{.judged = Directions().set(), .veiled = {}};

// Around something that faces the camera.
ImageBox BoxAt(float x_m, float y_m, BoxLabel label = BoxLabel::kPerson, float width_m = 0.5F) {
  const CameraModel camera(kTeacherLens, kTeacherMount);
  return {{camera.Project({x_m, y_m + width_m / 2, 1.75F}).value(),
           camera.Project({x_m, y_m - width_m / 2, 0}).value()},
          label,
          0.9F};
}

ImageBoxes FoundAt(Instant time, std::initializer_list<ImageBox> boxes) {
  return {0, time, time, kTeacherLens, kTeacherMount, boxes};
}

// Of a person's size, but unknown to the lidar.
TrackReport FigureAt(std::uint64_t id, float x_m, float y_m) {
  return {.id = id,
          .kind_probabilities = {0.6F, 0.4F, 0, 0},
          .box = {{x_m, y_m}, 0.5F, 0.3F},
          .bottom_m = 0.2F,
          .top_m = 1.75F,
          .footprint = {{x_m, y_m - 0.25F}, {x_m + 0.2F, y_m}, {x_m, y_m + 0.25F}},
          .path = {}};
}

class BoxMatching : public testing::Test {
 protected:
  std::vector<std::pair<int, Kind>> TeacherLabels(ImageBoxes found, const SmokeView& view = kClearView) {
    JoinRiders(found);
    std::vector<std::pair<int, Kind>> labels;
    for (const TeacherLabel& label : matcher.Match(found, snapshot, view))
      labels.emplace_back(label.track, label.kind);
    return labels;
  }

  BoxMatcher matcher;
  Snapshot snapshot;
};

TEST_F(BoxMatching, ABoxNamesOneTrackAndOnlyWhatIsInPlainViewIsOverlooked) {
  snapshot.tracks = {FigureAt(1, 6, 0),    FigureAt(2, 7, 0),  FigureAt(3, 6, 2),  FigureAt(4, 9, 3),
                     FigureAt(5, 30, -10), FigureAt(6, -6, 0), FigureAt(7, 6, -5), FigureAt(8, 6, -2)};
  // 2 and 4 are hidden, 5 is small, 6 is behind, 7 is cut by the edge, and 8 is something else.
  EXPECT_THAT(TeacherLabels(FoundAt({}, {BoxAt(6, 0), BoxAt(6, -2, BoxLabel::kOther)})),
              ElementsAre(Pair(1, Kind::kPedestrian), Pair(3, Kind::kUnknown)));
}

TEST_F(BoxMatching, SilenceMeansNothingInTheDarkOrFromAFullListAndSmokeHidesAll) {
  snapshot.tracks = {FigureAt(1, 6, 0), FigureAt(2, 6, 2)};
  ImageBoxes found = FoundAt({}, {BoxAt(6, 0)});
  EXPECT_THAT(TeacherLabels(found, {}), ElementsAre(Pair(1, Kind::kPedestrian)));
  EXPECT_THAT(TeacherLabels(found, {kClearView.judged, kClearView.judged}), IsEmpty());
  found.boxes.resize(ImageBoxes::kMost, BoxAt(6, 0));
  EXPECT_THAT(TeacherLabels(found), ElementsAre(Pair(1, Kind::kPedestrian)));
}

TEST_F(BoxMatching, TracksAndTheVehicleAreTakenBackToTheCapture) {
  snapshot.time = Instant(400ms);
  snapshot.ego.yaw_rate_radps = 0.5;
  snapshot.tracks = {FigureAt(1, 6, 0)};
  snapshot.tracks[0].velocity_mps = {0, -1.5F};
  const Eigen::Vector2f then_m = Eigen::Rotation2Df(0.2F) * Eigen::Vector2f(6, 0.6F);
  EXPECT_THAT(TeacherLabels(FoundAt({}, {BoxAt(then_m.x(), then_m.y())})),
              ElementsAre(Pair(1, Kind::kPedestrian)));
}

TEST_F(BoxMatching, APersonOverATwoWheelerIsACyclistAndOneBeforeItIsNot) {
  snapshot.tracks = {FigureAt(1, 6, 0)};
  ImageBox wheels = BoxAt(6, 0, BoxLabel::kTwoWheeler);
  wheels.bounds_px.min().y() += 50;
  ImageBox rider = BoxAt(6, 0);
  rider.bounds_px.max().y() -= 20;
  EXPECT_THAT(TeacherLabels(FoundAt({}, {rider, wheels})), ElementsAre(Pair(1, Kind::kCyclist)));
  EXPECT_THAT(TeacherLabels(FoundAt({}, {wheels})), IsEmpty());
  wheels.bounds_px.max().y() -= 5;
  EXPECT_THAT(TeacherLabels(FoundAt({}, {BoxAt(6, 0), wheels})), ElementsAre(Pair(1, Kind::kPedestrian)));
}

TEST_F(BoxMatching, APersonWhoseBicycleMayHaveBeenMissedTeachesNothing) {
  snapshot.tracks = {FigureAt(1, 6, 0), FigureAt(2, 6, 2)};
  snapshot.tracks[0].box.length_m = 1.7F;
  snapshot.tracks[1].kind = Kind::kCyclist;
  EXPECT_THAT(TeacherLabels(FoundAt({}, {BoxAt(6, 0), BoxAt(6, 2)})), IsEmpty());
}

TEST(TaughtKinds, TipADoubtfulTrackThatFitsAndFade) {
  Snapshot snapshot;
  snapshot.tracks = {FigureAt(1, 6, 0), FigureAt(2, 6, 1), FigureAt(3, 6, 2)};
  snapshot.tracks[1].kind_probabilities = {0.9F, 0.1F, 0, 0};
  TaughtKinds taught;
  for (int i = 0; i < 1000; ++i) taught.Add({100U + i, Instant(-1s), Kind::kVehicle, 1});
  for (int i = 0; i < 100; ++i) {
    taught.Add({3, {}, Kind::kVehicle, 1});
    taught.Add({1, {}, Kind::kPedestrian, 1});
    taught.Add({2, {}, Kind::kPedestrian, 1});
  }
  Snapshot later = snapshot;
  taught.Sharpen(snapshot);
  EXPECT_EQ(snapshot.tracks[0].kind, Kind::kPedestrian);
  EXPECT_EQ(snapshot.tracks[1].kind, Kind::kUnknown) << "the lidar is sure";
  EXPECT_EQ(snapshot.tracks[2].kind_probabilities, later.tracks[2].kind_probabilities) << "too small a car";
  later.time = Instant(15s);
  taught.Sharpen(later);
  EXPECT_EQ(later.tracks[0].kind, Kind::kUnknown);
}

class TaughtRobot : public testing::Test {
 protected:
  static SimulatedRobot Robot(bool learns) {
    PerceptionOptions options = FixedSensor();
    options.camera_count = 1;
    options.learns = learns;
    return SimulatedRobot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 6}}}}, options);
  }

  static void Show(SimulatedRobot& to, const ImageBoxes& found) {
    to.Send(found);
    to.RunFor(40ms);
  }

  void SetUp() override { robot.RunFor(1s); }

  SimulatedRobot robot = Robot(true);
};

TEST_F(TaughtRobot, EachSoundPictureTeachesOnce) {
  const ImageBoxes sound = FoundAt(robot.now(), {BoxAt(6, 0)});
  std::vector<ImageBoxes> unsound(5, sound);
  unsound[0].captured -= 1s;
  unsound[1].captured += 1h;
  unsound[2].boxes[0].probability = std::numeric_limits<float>::quiet_NaN();
  unsound[3].boxes[0].bounds_px.max().x() = std::numeric_limits<float>::infinity();
  unsound[4].boxes[0].probability = 90;
  for (const ImageBoxes& found : unsound) Show(robot, found);
  EXPECT_THAT(robot.labels(), IsEmpty());

  Show(robot, sound);
  Show(robot, sound);
  ASSERT_EQ(robot.labels().size(), 1);
  EXPECT_EQ(robot.labels()[0].track, TrackNear(robot.latest(), {6, 0}).value().id);
  EXPECT_EQ(robot.labels()[0].kind, Kind::kPedestrian);
  EXPECT_EQ(robot.labels()[0].time, sound.captured);
}

TEST_F(TaughtRobot, ADegradedLidarLearnsNothing) {
  robot.Tamper([count = 0](SimulatedPacket&) mutable { return ++count % 3 != 0; });
  robot.RunFor(1s);
  ASSERT_NE(robot.latest().health.lidars[0].status, Status::kOk);
  Show(robot, FoundAt(robot.now(), {BoxAt(6, 0)}));
  EXPECT_THAT(robot.labels(), IsEmpty());
}

TEST_F(TaughtRobot, WithoutLearningItOnlySharpens) {
  SimulatedRobot other = Robot(false);
  other.RunFor(1s);
  robot.RunFor(40ms);
  Show(other, FoundAt(other.now(), {BoxAt(6, 0, BoxLabel::kCyclist)}));
  EXPECT_THAT(other.labels(), IsEmpty());
  EXPECT_GT(TrackNear(other.latest(), {6, 0}).value().kind_probabilities[2],
            TrackNear(robot.latest(), {6, 0}).value().kind_probabilities[2] + 0.2F);
}

TEST_F(TaughtRobot, ADistrustedTeacherIsStillAuditedButSharpensNothing) {
  robot.Send(LearningUpdate{BuiltInModel(), {.progress = {.trusts_teacher = false}}});
  Show(robot, FoundAt(robot.now(), {BoxAt(6, 0, BoxLabel::kCyclist)}));
  EXPECT_EQ(robot.labels().size(), 1);
  EXPECT_LT(TrackNear(robot.latest(), {6, 0}).value().kind_probabilities[2], 0.2F);
}

TEST_F(TaughtRobot, NoBoxesMoveOrEndATrack) {
  SimulatedRobot untaught = Robot(true);
  untaught.RunFor(1s);
  ExpectProperty(
      [&] {
        const auto label = static_cast<BoxLabel>(*rc::gen::inRange(0, 5));
        Show(robot, FoundAt(robot.now(), {BoxAt(6, *rc::gen::inRange(-3, 4) / 10.0F, label)}));
        untaught.RunFor(40ms);
        RC_ASSERT(std::ranges::equal(robot.latest().tracks, untaught.latest().tracks,
                                     [](const TrackReport& a, const TrackReport& b) {
                                       return a.id == b.id && a.footprint == b.footprint &&
                                              a.box.centre_m == b.box.centre_m && a.existence == b.existence;
                                     }));
      },
      30);
}

}  // namespace
}  // namespace lookout
