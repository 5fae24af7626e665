#include "pilot/pilot.hpp"

#include <gmock/gmock.h>

namespace lookout {
namespace {

using Command = v1::VelocityCommand;

// A robot with perfect sight among round things, which moves as it is told.
class Errands : public testing::Test {
 protected:
  v1::Snapshot Look() {
    v1::Snapshot snapshot;
    snapshot.set_run_id(1);
    snapshot.set_monotonic_ns(100'000'000 * ++count);
    snapshot.mutable_health()->set_status(v1::STATUS_OK);
    snapshot.mutable_ego()->mutable_position()->set_x(place_m.x());
    snapshot.mutable_ego()->mutable_position()->set_y(place_m.y());
    std::array<float, kDirectionCount> free_m{};
    free_m.fill(30);
    for (const Eigen::Vector2f& post_m : posts_m) {
      const Eigen::Vector2f way_m = post_m - place_m;
      float& range_m = free_m[DirectionOf(std::atan2(way_m.y(), way_m.x()))];
      range_m = std::min(range_m, way_m.norm());
      nearest_m = std::min(nearest_m, way_m.norm());
    }
    snapshot.mutable_free_space()->mutable_range()->Add(free_m.begin(), free_m.end());
    return snapshot;
  }

  Command::State DriveFor(int seconds) {
    Command command;
    for (int step = 0; step < 10 * seconds && command.state() != Command::STATE_ARRIVED; ++step) {
      const v1::Snapshot snapshot = Look();
      command = pilot.Steer(&snapshot);
      place_m += Eigen::Vector2f(command.x(), command.y()) / 10;
    }
    return command.state();
  }

  void AddWall(const Eigen::Vector2f& from_m, const Eigen::Vector2f& to_m) {
    for (int i = 0; i <= 200; ++i) posts_m.emplace_back(from_m + (to_m - from_m) * i / 200);
  }

  static void AddMover(v1::Snapshot& snapshot, const Eigen::Vector2f& at_m,
                       const Eigen::Vector2f& velocity_mps, float length_m) {
    v1::Track& track = *snapshot.add_tracks();
    track.set_id(snapshot.tracks_size());
    track.set_moving(true);
    track.mutable_position()->set_x(at_m.x());
    track.mutable_position()->set_y(at_m.y());
    track.mutable_velocity()->set_x(velocity_mps.x());
    track.mutable_velocity()->set_y(velocity_mps.y());
    track.mutable_size()->set_length(length_m);
    track.mutable_size()->set_width(length_m / 2);
    track.set_heading(std::atan2(velocity_mps.y(), velocity_mps.x()));
  }

  void ExpectStop(const std::function<void(v1::Snapshot&)>& change, Command::State state) {
    ASSERT_EQ(DriveFor(1), Command::STATE_DRIVING);
    v1::Snapshot snapshot = Look();
    change(snapshot);
    const Command command = pilot.Steer(&snapshot);
    EXPECT_EQ(command.state(), state);
    EXPECT_EQ(std::hypot(command.x(), command.y()), 0);
    place_m.setZero();
  }

  Pilot pilot{{.goal_m = {6, 0}}, BuiltInPolicy()};
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  std::vector<Eigen::Vector2f> posts_m;
  float nearest_m = 30;
  std::int64_t count = 0;
};

TEST_F(Errands, GoesStraightWithNobodyAbout) {
  EXPECT_EQ(DriveFor(6), Command::STATE_ARRIVED);
  EXPECT_NEAR(place_m.y(), 0, 0.01);
}

TEST_F(Errands, FindsItsWayOutOfADeadEndAndThroughADoor) {
  AddWall({3, -6}, {3, 2.4});
  AddWall({3, 3.9}, {3, 6});
  AddWall({1, 1.5}, {3, 1.5});
  EXPECT_EQ(DriveFor(30), Command::STATE_ARRIVED);
  EXPECT_GT(nearest_m, 0.38);
}

TEST_F(Errands, StopsShortOfAGoalThatIsWalledIn) {
  for (const float side : {-1.0F, 1.0F}) {
    AddWall({5, side}, {7, side});
    AddWall({6 + side, -1}, {6 + side, 1});
  }
  EXPECT_EQ(DriveFor(80), Command::STATE_NO_ROUTE);
  EXPECT_GT(nearest_m, 0.38);
}

TEST_F(Errands, StopsForWhatItCannotTrustOrRead) {
  EXPECT_EQ(pilot.Steer(nullptr).state(), Command::STATE_SILENCE);
  const auto degrade = [](int reason) {
    return [reason](v1::Snapshot& snapshot) {
      snapshot.mutable_health()->set_status(v1::STATUS_DEGRADED);
      snapshot.mutable_health()->mutable_reasons()->Add(reason);
    };
  };
  ExpectStop([](v1::Snapshot& s) { s.mutable_health()->set_status(v1::STATUS_BLIND); },
             Command::STATE_UNSAFE);
  ExpectStop(degrade(v1::REASON_MOTION_UNCERTAIN), Command::STATE_UNSAFE);
  ExpectStop([](v1::Snapshot& s) { s.mutable_ego()->set_heading(NAN); }, Command::STATE_UNSAFE);
  ExpectStop([](v1::Snapshot& s) { s.mutable_free_space()->set_range(1, 0); }, Command::STATE_UNKNOWN_SPACE);
  ExpectStop([](v1::Snapshot& s) { s.set_run_id(2); }, Command::STATE_GOAL_LOST);

  // As from a newer daemon.
  ExpectStop([](v1::Snapshot& s) { s.mutable_health()->set_status(static_cast<v1::Status>(9)); },
             Command::STATE_UNSAFE);
  ExpectStop(degrade(99), Command::STATE_UNSAFE);
  ExpectStop([](v1::Snapshot& s) { s.mutable_free_space()->add_range(30); }, Command::STATE_UNSAFE);
}

TEST_F(Errands, DoesNotDriveIntoTheWayOfACar) {
  v1::Snapshot snapshot = Look();
  AddMover(snapshot, {2.2, -8}, {0, 4}, 4);
  EXPECT_LT(pilot.Steer(&snapshot).x(), 0.4);
}

TEST_F(Errands, ComesNoNearerToWhatHasJustAppearedCloseBy) {
  for (const std::uint32_t age_ms : {100, 5000}) {
    v1::Snapshot snapshot = Look();
    AddMover(snapshot, {0.5, -0.75}, {0, 0}, 0.4);
    snapshot.mutable_tracks(0)->set_moving(false);
    snapshot.mutable_tracks(0)->set_age_ms(age_ms);
    const Command command = Pilot({.goal_m = {6, 0}}, BuiltInPolicy()).Steer(&snapshot);
    const float closing_mps =
        Eigen::Vector2f(command.x(), command.y()).dot(Eigen::Vector2f(0.3, -0.65).normalized());
    EXPECT_EQ(closing_mps > 0.3, age_ms > 1000) << age_ms;
  }
}

TEST_F(Errands, StandsWhileSomebodyStandsAgainstIt) {
  v1::Snapshot snapshot = Look();
  AddMover(snapshot, {-0.4, 0}, {0, 0}, 0.4);
  v1::Track& person = *snapshot.mutable_tracks(0);
  person.set_moving(false);
  person.set_age_ms(5000);
  person.set_kind(v1::KIND_PEDESTRIAN);
  const Command command = pilot.Steer(&snapshot);
  EXPECT_EQ(std::hypot(command.x(), command.y()), 0);
}

// A cyclist's box is short when it is seen from ahead.
TEST_F(Errands, GetsOutOfTheWayOfOncomingTraffic) {
  for (const float length_m : {0.8F, 4.0F}) {
    Pilot driver({.goal_m = {10, 0}}, BuiltInPolicy());
    place_m.setZero();
    for (int step = 0; step < 80; ++step) {
      const Eigen::Vector2f way_m = Eigen::Vector2f(22 - 0.4F * static_cast<float>(step), 0) - place_m;
      if (std::abs(way_m.x()) < length_m / 2) {
        EXPECT_GT(std::abs(way_m.y()), length_m / 4 + 0.55);
      }
      v1::Snapshot snapshot = Look();
      AddMover(snapshot, way_m, {-4, 0}, length_m);
      const Command command = driver.Steer(&snapshot);
      place_m += Eigen::Vector2f(command.x(), command.y()) / 10;
    }
  }
}

TEST_F(Errands, StandsWhileSomebodyTouchesIt) {
  v1::Snapshot snapshot = Look();
  AddMover(snapshot, {-0.3, 0.2}, {0, 1}, 0.4);
  const Command command = pilot.Steer(&snapshot);
  EXPECT_EQ(std::hypot(command.x(), command.y()), 0);
}

TEST_F(Errands, GivesUpWhenItComesNoNearer) {
  Command::State state = Command::STATE_UNKNOWN;
  for (int step = 0; step < 620; ++step) {
    const v1::Snapshot snapshot = Look();
    state = pilot.Steer(&snapshot).state();
    if (step == 550) {
      EXPECT_EQ(state, Command::STATE_DRIVING);
    }
  }
  EXPECT_EQ(state, Command::STATE_NO_ROUTE);
}

TEST_F(Errands, StandsInACrushOfAHundred) {
  v1::Snapshot snapshot = Look();
  for (int i = 0; i < 100; ++i) {
    const Eigen::Vector2f way = Eigen::Rotation2Df(2.4F * static_cast<float>(i)) * Eigen::Vector2f::UnitX();
    AddMover(snapshot, way * (0.7F + 0.02F * static_cast<float>(i)), -0.8F * way, 0.5);
  }
  const Command command = pilot.Steer(&snapshot);
  EXPECT_EQ(std::hypot(command.x(), command.y()), 0);
}

}  // namespace
}  // namespace lookout
