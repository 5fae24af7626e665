#include "lookout/client/client.hpp"

#include <gmock/gmock.h>

#include "client/relay.hpp"
#include "io/wire/key_files.hpp"
#include "io/wire/odometry_inlet.hpp"
#include "io/wire/send_message.hpp"
#include "lookout/client/odometry_publisher.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

v1::Snapshot WithZones(v1::ZoneState stop, v1::ZoneState slow, v1::Status status = v1::STATUS_OK) {
  v1::Snapshot snapshot = SnapshotWith(status);
  for (const auto& [name, state] : {std::pair("stop", stop), std::pair("slow", slow)}) {
    v1::Zone& zone = *snapshot.add_zones();
    zone.set_name(name);
    zone.set_state(state);
  }
  return snapshot;
}

v1::Snapshot AllClear(v1::Status status = v1::STATUS_OK) {
  return WithZones(v1::ZONE_STATE_CLEAR, v1::ZONE_STATE_CLEAR, status);
}

TEST(Client, AKeptReadingGoesStaleAndOnlyANamedClearZoneIsClear) {
  Publisher publisher(kAnyLoopbackPort);
  Client client(publisher.endpoint());
  EXPECT_FALSE(client.Latest().IsClear("stop"));
  Reading kept;
  ASSERT_TRUE(Eventually([&] {
    SendMessage(publisher, WithZones(v1::ZONE_STATE_CLEAR, static_cast<v1::ZoneState>(9)));
    return (kept = client.Next(5ms)).IsClear("stop");
  }));
  EXPECT_FALSE(kept.restarted());
  EXPECT_EQ(kept.ZoneState("slow"), v1::ZONE_STATE_UNKNOWN);
  EXPECT_EQ(kept.ZoneState("Stop"), v1::ZONE_STATE_UNKNOWN);

  std::this_thread::sleep_for(std::chrono::milliseconds(kept.last_heard()->valid_for_ms()));
  EXPECT_EQ(kept.Fresh(), nullptr);
  EXPECT_FALSE(kept.IsClear("stop"));
}

TEST(Client, SaysWhyAZoneIsNotClear) {
  Publisher publisher(kAnyLoopbackPort);
  Client client(publisher.endpoint());
  EXPECT_THAT(client.Latest().WhyNotClear("stop"), testing::HasSubstr("is lookoutd running?"));
  v1::Snapshot snapshot = WithZones(v1::ZONE_STATE_OCCUPIED, v1::ZONE_STATE_CLEAR);
  snapshot.mutable_zones(0)->add_causes()->set_kind(v1::CAUSE_KIND_TRACK);
  EXPECT_TRUE(Eventually([&] {
    SendMessage(publisher, snapshot);
    const Reading reading = client.Next(5ms);
    return reading.WhyNotClear("slow").empty() &&
           reading.WhyNotClear("stop").starts_with("something that moves at (0.0, 0.0) m for ");
  }));
}

TEST(Client, OutlivesWhatIsNoSnapshotOrTooLarge) {
  Publisher publisher(kAnyLoopbackPort);
  Client client(publisher.endpoint());
  ASSERT_TRUE(Eventually([&] {
    publisher.Send({});
    return std::string(client.Next(5ms).why_stale()).ends_with("lookout.v1.Snapshot");
  }));
  ASSERT_TRUE(Eventually([&] { return publisher.IsHeard(); }));
  publisher.Send(std::vector<std::byte>(17 << 20));
  EXPECT_TRUE(Eventually([&] {
    SendMessage(publisher, AllClear());
    return client.Next(5ms).IsClear("stop");
  }));
}

TEST(Client, OdometryFindsItsWayPastAFrozenLink) {
  std::array inlets{OdometryInlet(kAnyLoopbackPort), OdometryInlet(kAnyLoopbackPort)};
  Relay relay(inlets[0].endpoint());
  OdometryPublisher wheels(relay.endpoint);
  for (OdometryInlet& inlet : inlets) {
    relay.FreezeAndTurnTo(inlet.endpoint());
    EXPECT_TRUE(Eventually([&] { return wheels.Send({}) && inlet.Receive<v1::Odometry>(5ms); }));
  }
}

// The two examples, and through them the two clients, must behave alike.
class Controller : public testing::TestWithParam<bool> {
 protected:
  static RunningProgram Start(std::vector<std::string> words) {
    if (GetParam()) {
      words.insert(words.begin(),
                   {"env", "PYTHONPATH=" PYTHON_MODULES, "/usr/bin/python3", PYTHON_CONTROLLER});
    } else {
      words.insert(words.begin(), CPP_CONTROLLER);
    }
    return RunningProgram(words);
  }

  static bool Commands(const RunningProgram& controller, const std::string& command) {
    return controller.Output().ends_with(command + '\n');
  }

  static bool Obeys(const RunningProgram& controller, Publisher& publisher, const v1::Snapshot& snapshot,
                    const std::string& command) {
    return Eventually([&] {
      SendMessage(publisher, snapshot);
      return Commands(controller, command);
    });
  }
};

TEST_P(Controller, SlowsAndStopsForZonesBlindnessAndSilence) {
  const KeyFiles keys;
  Publisher publisher(kGuardedLoopbackPort, keys.OfDaemon());
  const RunningProgram controller =
      Start({publisher.endpoint(), keys.Secret("friend"), keys.Public("robot")});
  for (const auto& [snapshot, command] : {
           std::pair(AllClear(), "go"),
           {WithZones(v1::ZONE_STATE_CLEAR, v1::ZONE_STATE_OCCUPIED), "slow"},
           {WithZones(v1::ZONE_STATE_OCCUPIED, v1::ZONE_STATE_OCCUPIED), "stop: zone"},
           {AllClear(v1::STATUS_DEGRADED), "slow"},
           {WithZones(v1::ZONE_STATE_UNKNOWN, v1::ZONE_STATE_CLEAR), "stop: zone"},
           {AllClear(v1::STATUS_BLIND), "stop: blind"},
           {SnapshotWith(v1::STATUS_OK), "stop: zone"},
           {AllClear(), "go"},
       }) {
    ASSERT_TRUE(Obeys(controller, publisher, snapshot, command)) << command << controller.Errors();
  }
  EXPECT_TRUE(Eventually([&] { return Commands(controller, "stop: silence"); }));
}

TEST_P(Controller, CreepsBacksOffOrAsksByWhatHoldsIt) {
  const auto held_by = [](std::initializer_list<v1::CauseKind> kinds, v1::ZoneState behind) {
    v1::Snapshot snapshot = WithZones(v1::ZONE_STATE_UNKNOWN, behind);
    snapshot.mutable_zones(1)->set_name("back");
    for (const v1::CauseKind kind : kinds) snapshot.mutable_zones(0)->add_causes()->set_kind(kind);
    return snapshot;
  };
  Publisher publisher(kAnyLoopbackPort);
  const RunningProgram controller = Start({publisher.endpoint()});
  for (const auto& [snapshot, command] : {
           std::pair(held_by({v1::CAUSE_KIND_SHADOW}, v1::ZONE_STATE_CLEAR), "creep at 0.3 m/s"),
           {held_by({v1::CAUSE_KIND_RETURN, v1::CAUSE_KIND_SHADOW}, v1::ZONE_STATE_CLEAR), "stop: zone"},
           {held_by({v1::CAUSE_KIND_HIDDEN, v1::CAUSE_KIND_SHADOW}, v1::ZONE_STATE_CLEAR),
            "back off at 0.3 m/s"},
           {held_by({static_cast<v1::CauseKind>(99)}, v1::ZONE_STATE_CLEAR), "stop: zone"},
           {held_by({v1::CAUSE_KIND_NEVER_SEEN}, v1::ZONE_STATE_UNKNOWN), "stop: look around, then confirm"},
       }) {
    ASSERT_TRUE(Obeys(controller, publisher, snapshot, command)) << command << controller.Errors();
  }
  EXPECT_TRUE(Eventually([&] {
    SendMessage(publisher, held_by({v1::CAUSE_KIND_NEVER_SEEN}, v1::ZONE_STATE_UNKNOWN));
    controller.Signal(SIGUSR1);
    std::this_thread::sleep_for(20ms);
    return controller.Errors().starts_with("not confirmed");
  })) << "no daemon is there to take it";
}

TEST_P(Controller, DoesNotGoOnWhatWaitedWhileItWasStopped) {
  Publisher publisher(kAnyLoopbackPort);
  const RunningProgram controller = Start({publisher.endpoint()});
  ASSERT_TRUE(Obeys(controller, publisher, AllClear(v1::STATUS_BLIND), "stop: blind"));
  controller.Signal(SIGSTOP);
  std::this_thread::sleep_for(50ms);
  for (int i = 0; i < 3; ++i) SendMessage(publisher, AllClear());
  std::this_thread::sleep_for(500ms);
  controller.Signal(SIGCONT);
  ASSERT_TRUE(Eventually([&] { return Commands(controller, "stop: silence"); }));
  std::this_thread::sleep_for(100ms);
  EXPECT_THAT(controller.Output(), testing::Not(testing::HasSubstr("go")));
}

TEST_P(Controller, StopsWhenTheLinkFreezesAndFindsTheRestartedDaemon) {
  std::array publishers{Publisher(kAnyLoopbackPort), Publisher(kAnyLoopbackPort)};
  Relay relay(publishers[0].endpoint());
  const RunningProgram controller = Start({relay.endpoint});
  v1::Snapshot snapshot = AllClear();
  ASSERT_TRUE(Obeys(controller, publishers[0], snapshot, "go"));
  EXPECT_THAT(controller.Output(), testing::Not(testing::HasSubstr("restart")));
  relay.FreezeAndTurnTo(publishers[1].endpoint());
  ASSERT_TRUE(Obeys(controller, publishers[0], snapshot, "stop: silence"));
  snapshot.set_run_id(2);
  ASSERT_TRUE(Obeys(controller, publishers[1], snapshot, "go"));
  EXPECT_THAT(controller.Output(), testing::HasSubstr("stop: silence\nstop: restart\n"));
}

INSTANTIATE_TEST_SUITE_P(Examples, Controller, testing::Bool(),
                         [](const auto& each) { return each.param ? "Python" : "Cpp"; });

}  // namespace
}  // namespace lookout
