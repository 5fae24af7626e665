#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "daemon/clock.hpp"
#include "daemon/live_sensor.hpp"
#include "daemon/pipeline.hpp"
#include "support/running_program.hpp"
#include "wire/subscriber.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// The real program, on free ports of loopback.
class Lookoutd : public testing::Test {
 protected:
  [[nodiscard]] RunningProgram Start(const std::string& setting = "motion.source=fixed") const {
    return RunningProgram({LOOKOUT_DAEMON, "--set", "lidars.0.listen=127.0.0.1:0", "--set",
                           "publish.endpoint=tcp://127.0.0.1:0", "--set",
                           "state_dir=" + state.path().string(), "--set", setting});
  }

  template <typename Question>
  v1::Snapshot Await(Question question) {
    std::optional<v1::Snapshot> snapshot;
    if (Eventually([&] { return (snapshot = subscriber.Receive(100ms)) && question(*snapshot); })) {
      return *snapshot;
    }
    throw std::runtime_error("no such snapshot came; the log: " + daemon.Errors());
  }

  v1::Snapshot AwaitStatus(v1::Status status) {
    return Await([&](const v1::Snapshot& snapshot) { return snapshot.health().status() == status; });
  }

  // A sanitizer's finding shows in the exit status.
  void TearDown() override {
    daemon.Signal(stop_signal);
    EXPECT_EQ(daemon.ExitStatus(), 0) << daemon.Errors();
  }

  ScratchFolder state;
  RunningProgram daemon = Start();
  std::string lidar_address = daemon.LoggedAfter("listening on UDP ");
  std::string endpoint = daemon.LoggedAfter("publishing on ");
  Subscriber subscriber{endpoint};
  int stop_signal = SIGTERM;
};

TEST_F(Lookoutd, WithoutASensorKeepsSayingThatItIsBlind) {
  stop_signal = SIGINT;
  Await([](const v1::Snapshot& snapshot) {
    EXPECT_EQ(snapshot.health().status(), v1::STATUS_BLIND);
    EXPECT_THAT(snapshot.health().reasons(), testing::ElementsAre(v1::REASON_NO_DATA));
    return snapshot.sequence() >= 10;
  });
  EXPECT_THAT(daemon.LoggedAfter("status BLIND"), testing::HasSubstr(lidar_address + "; nothing arrives"));
}

TEST_F(Lookoutd, TracksWhileTheSensorSendsAndRecoversWhenItReturns) {
  for (int outage = 0; outage < 2; ++outage) {
    AwaitStatus(v1::STATUS_BLIND);
    const std::int64_t plugged_in_ns = (Now() + UnixOffset()).time_since_epoch().count();
    const LiveSensor sensor(lidar_address);
    const v1::Snapshot seen = AwaitStatus(v1::STATUS_OK);
    EXPECT_TRUE(std::ranges::any_of(seen.tracks(), [](const v1::Track& track) {
      return std::hypot(track.position().x() - 4, track.position().y()) < 1;
    }));
    EXPECT_GT(seen.received_ns(), plugged_in_ns);
    EXPECT_LT(seen.received_ns(), (Now() + UnixOffset()).time_since_epoch().count());
    EXPECT_LT(seen.monotonic_ns(), Now().time_since_epoch().count());
  }
}

TEST_F(Lookoutd, AfterAFreezeDropsAndCountsWhatIsStale) {
  const LiveSensor sensor(lidar_address);
  AwaitStatus(v1::STATUS_OK);
  daemon.Signal(SIGSTOP);
  std::this_thread::sleep_for(1s);
  const Instant thawed = Now();
  daemon.Signal(SIGCONT);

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
    RunningProgram second = Start(key + taken);
    EXPECT_EQ(second.ExitStatus(), 2);
    EXPECT_THAT(second.Errors(), testing::HasSubstr(taken + ": Address already in use"));
  }
}

TEST_F(Lookoutd, EachRunHasItsOwnId) {
  const RunningProgram second = Start();
  const auto other = Subscriber(second.LoggedAfter("publishing on ")).Receive(60s);
  EXPECT_NE(other.value().run_id(), AwaitStatus(v1::STATUS_BLIND).run_id());
}

}  // namespace
}  // namespace lookout
