#include "core/learning/labeller.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/classification/model.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

// A base model that says the same of everything.
std::shared_ptr<const Model> AlwaysSaying(const Forest::Votes& votes) {
  Forest forest(1);
  forest.MakeLeaf(0, votes);
  return std::make_shared<Model>(forest);
}

struct Actor {
  std::uint64_t track = 1;
  float length_m = 0.5F;
  float top_m = 1.75F;
  Eigen::Vector2d position_m{5, 0};
  bool has_travelled = false;
  bool has_company = false;
};

class LabellerTest : public testing::Test {
 protected:
  // Returns the kinds that its observations were labelled with meanwhile.
  std::set<Kind> Follow(Actor& thing, Duration length, float speed_mps, std::optional<Kind> taught = {}) {
    constexpr Duration kStep = 500ms;
    std::set<Kind> kinds;
    thing.has_travelled |= speed_mps > 0;
    for (const Instant end = now + length; now < end; now += kStep) {
      thing.position_m.y() += speed_mps * Seconds(kStep);
      Observation observation{.track = thing.track,
                              .time = now,
                              .position_m = thing.position_m,
                              .speed_mps = speed_mps,
                              .has_travelled = thing.has_travelled,
                              .has_company = thing.has_company};
      observation.features[feature::kOutline.first] = thing.length_m;
      observation.features[feature::kStature.first] = thing.top_m;
      labeller.Add(observation);
      if (taught) labeller.Add(TeacherLabel{thing.track, now, *taught, 0.8F});
      labeller.Judge(now, [&](const Labeller::Verdict& verdict) {
        if (verdict.source != Labeller::Source::kNone && verdict.track == thing.track &&
            !verdict.observations.empty())
          kinds.insert(verdict.kind);
      });
    }
    return kinds;
  }

  Labeller labeller{AlwaysSaying({170, 85, 0, 0})};
  Instant now;
  Actor actor;
};

TEST_F(LabellerTest, AWalkerIsAPedestrianAndStaysOneHoweverLongTheyThenStand) {
  EXPECT_THAT(Follow(actor, 8s, 1.2F), ElementsAre(Kind::kPedestrian));
  EXPECT_THAT(Follow(actor, 10min, 0), ElementsAre(Kind::kPedestrian));
  actor = {.track = 2, .position_m = actor.position_m};  // The track is lost, and another begins.
  EXPECT_THAT(Follow(actor, 5min, 0), IsEmpty());
}

TEST_F(LabellerTest, APostOfAPersonsSizeMustStandForMinutesAndAWallOnlyForSeconds) {
  EXPECT_THAT(Follow(actor, 2min, 0), IsEmpty());
  EXPECT_THAT(Follow(actor, 1min, 0), ElementsAre(Kind::kUnknown));
  Actor wall{.track = 2, .length_m = 9, .top_m = 3, .position_m = {20, 0}};
  EXPECT_THAT(Follow(wall, 8s, 0), ElementsAre(Kind::kUnknown));
}

TEST_F(LabellerTest, SomebodyWhoStandsFromTheStartAndAParkedCarTeachNothing) {
  labeller = Labeller(AlwaysSaying({115, 140, 0, 0}));
  EXPECT_THAT(Follow(actor, 30min, 0), IsEmpty());
  labeller = Labeller(AlwaysSaying({55, 200, 0, 0}));
  EXPECT_THAT(Follow(actor, 2h, 0), IsEmpty());
  for (const auto& base : {AlwaysSaying({150, 0, 0, 105}), std::shared_ptr<const Model>()}) {
    labeller = Labeller(base);
    Actor car{.length_m = 4.2F, .top_m = 1.5F};
    EXPECT_THAT(Follow(car, 10min, 0), IsEmpty());
  }
}

TEST_F(LabellerTest, ATrolleyOrACarAtWalkingPaceIsNoPedestrian) {
  for (Actor thing :
       {Actor{.track = 1, .length_m = 0.8F, .top_m = 1}, Actor{.track = 2, .has_company = true},
        Actor{.track = 3, .length_m = 1.5F}, Actor{.track = 4, .length_m = 4.2F, .top_m = 1.5F}}) {
    EXPECT_THAT(Follow(thing, 20s, 1.2F), IsEmpty()) << thing.track;
  }
  labeller = Labeller(AlwaysSaying({220, 35, 0, 0}));
  EXPECT_THAT(Follow(actor, 20s, 1.2F), IsEmpty());  // Another robot, of a person's size.
  Actor car{.track = 5, .length_m = 4.2F, .top_m = 1.5F};
  EXPECT_THAT(Follow(car, 8s, 8), ElementsAre(Kind::kVehicle));
}

TEST_F(LabellerTest, AWalkersTrackThatIsLeftOnAPostDoesNotMakeItAPedestrian) {
  Actor post{.track = 2, .position_m = {5, 9.6}};
  Follow(post, 1min, 0);
  Follow(actor, 8s, 1.2F);
  Follow(actor, 7s, 0);
  EXPECT_THAT(Follow(actor, 1min, 0), IsEmpty());
}

TEST_F(LabellerTest, ATeacherNamesWhatStandsUntilItIsCaughtLying) {
  EXPECT_THAT(Follow(actor, 8s, 0, Kind::kPedestrian), ElementsAre(Kind::kPedestrian));
  for (std::uint64_t track = 2; track < 5; ++track) {
    Actor walker{.track = track};
    EXPECT_THAT(Follow(walker, 8s, 1.2F, Kind::kVehicle), ElementsAre(Kind::kPedestrian));
  }
  EXPECT_FALSE(labeller.trusts_teacher());
  Actor post{.track = 9, .position_m = {-5, 0}};
  EXPECT_THAT(Follow(post, 8s, 0, Kind::kPedestrian), IsEmpty());
}

TEST(TrackFile, MultipliesTheTeachersOdds) {
  TrackFile file;
  for (const float probability : {0.8F, 0.7F, 0.4F})
    file.Add(TeacherLabel{.kind = Kind::kCyclist, .probability = probability});
  EXPECT_EQ(file.ByTeacher(), Kind::kCyclist);  // 6.2 to 1.
  file.Add(TeacherLabel{.kind = Kind::kCyclist, .probability = 0.25F});
  EXPECT_EQ(file.ByTeacher(), std::nullopt);  // 2.1 to 1, which is under 70 %.
}

}  // namespace
}  // namespace lookout
