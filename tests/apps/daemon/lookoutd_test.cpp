#include <gmock/gmock.h>

#include <string>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/pipeline.hpp"
#include "apps/daemon/running_daemon.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

class Lookoutd : public testing::Test, protected RunningDaemon {};

TEST_F(Lookoutd, WithoutASensorKeepsSayingThatItIsBlind) {
  Await([](const v1::Snapshot& snapshot) {
    EXPECT_EQ(snapshot.health().status(), v1::STATUS_BLIND);
    EXPECT_THAT(snapshot.health().reasons(), testing::ElementsAre(v1::REASON_NO_DATA));
    return snapshot.sequence() >= 10;
  });
  EXPECT_THAT(program.LoggedAfter("status BLIND"), testing::HasSubstr(lidar_address + "; nothing arrives"));
  Stop(SIGINT);
}

TEST_F(Lookoutd, TracksWhileTheSensorSendsAndRecoversWhenItReturns) {
  for (int outage = 0; outage < 2; ++outage) {
    AwaitStatus(v1::STATUS_BLIND);
    const std::int64_t plugged_in_ns = (Now() + UnixOffset()).time_since_epoch().count();
    const LiveSensor sensor(lidar_address);
    const v1::Snapshot seen = AwaitStatus(v1::STATUS_OK);
    EXPECT_TRUE(SeesTheBox(seen));
    EXPECT_GT(seen.received_ns(), plugged_in_ns);
    EXPECT_LT(seen.received_ns(), (Now() + UnixOffset()).time_since_epoch().count());
    EXPECT_LT(seen.monotonic_ns(), Now().time_since_epoch().count());
  }
}

TEST_F(Lookoutd, AfterAFreezeDropsAndCountsWhatIsStale) {
  const LiveSensor sensor(lidar_address);
  AwaitStatus(v1::STATUS_OK);
  program.Signal(SIGSTOP);
  std::this_thread::sleep_for(1s);
  const Instant thawed = Now();
  program.Signal(SIGCONT);

  const v1::Snapshot after = Await([&](const v1::Snapshot& snapshot) {
    const v1::LidarHealth& lidar = snapshot.health().lidars(0);
    return lidar.packets_dropped_by_queue() + lidar.packets_dropped_by_socket() > 300;
  });
  EXPECT_THAT(after.health().reasons(), testing::Contains(v1::REASON_OVERLOAD));
  EXPECT_GT(Instant(Duration(after.monotonic_ns())), thawed - 2 * Pipeline::kMaxDatagramAge);
  AwaitStatus(v1::STATUS_OK);
}

TEST_F(Lookoutd, NamesAPortOrEndpointInUse) {
  for (const auto& [key, taken] :
       {std::pair("lidars.0.listen=", lidar_address), std::pair("publish.endpoint=", endpoint)}) {
    RunningProgram second(OnLoopback({LOOKOUT_DAEMON}, {key + taken, "state_dir=" + state.path().string()}));
    EXPECT_EQ(second.ExitStatus(), 2);
    EXPECT_THAT(second.Errors(), testing::HasSubstr(taken + ": Address already in use"));
  }
}

TEST_F(Lookoutd, EachRunHasItsOwnId) {
  EXPECT_NE(RunningDaemon().AwaitStatus(v1::STATUS_BLIND).run_id(), AwaitStatus(v1::STATUS_BLIND).run_id());
}

}  // namespace
}  // namespace lookout
