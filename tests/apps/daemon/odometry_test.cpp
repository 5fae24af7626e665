#include <gmock/gmock.h>

#include <limits>
#include <zmq.hpp>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "lookout/v1/odometry.pb.h"

namespace lookout {
namespace {

TEST(OdometryInput, TheExampleMovesTheVehicleAndTheLidarTakesOverWhenItStops) {
  RunningDaemon daemon({"motion.source=external"});
  const LiveSensor sensor(daemon.lidar_address);
  const auto await_source = [&](v1::MotionSource source) {
    return daemon.Await([&](const v1::Snapshot& snapshot) { return snapshot.ego().source() == source; });
  };
  for (int outage = 0; outage < 2; ++outage) {
    EXPECT_THAT(await_source(v1::MOTION_SOURCE_LIDAR).health().reasons(),
                testing::Contains(v1::REASON_ODOMETRY_STALE));
    const RunningProgram wheels(OdometryExample(daemon));
    const v1::Snapshot driving = await_source(v1::MOTION_SOURCE_EXTERNAL);
    EXPECT_FLOAT_EQ(driving.ego().velocity().x(), 1.5);
    EXPECT_THAT(driving.health().reasons(), testing::Not(testing::Contains(v1::REASON_ODOMETRY_STALE)));
  }
}

TEST(OdometryInput, BadMessagesAreCountedAndUnixStampsAreTaken) {
  RunningDaemon daemon({"motion.source=external"});
  zmq::context_t context;
  zmq::socket_t wheels(context, zmq::socket_type::xpub);
  wheels.set(zmq::sockopt::linger, 0);
  wheels.connect(daemon.program.LoggedAfter("taking odometry on "));
  zmq::message_t subscription;
  ASSERT_TRUE(wheels.recv(subscription));
  const auto send = [&](const std::string& bytes) { wheels.send(zmq::buffer(bytes)); };

  v1::Odometry message;
  message.mutable_pose();
  message.mutable_twist();
  for (const std::string& unreadable :
       {std::string(), std::string("{\"x\": 1}"), message.SerializeAsString()})
    send(unreadable);
  for (const std::int64_t stamp :
       {std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max(),
        Now().time_since_epoch().count()}) {
    message.set_unix_ns(stamp);
    send(message.SerializeAsString());
  }
  daemon.Await([](const v1::Snapshot& snapshot) {
    return snapshot.health().odometry().invalid() == 3 && snapshot.health().odometry().late() == 3;
  });

  send(std::string(1 << 20, 'x'));
  const v1::Snapshot after = daemon.Await([&](const v1::Snapshot& snapshot) {
    message.set_unix_ns((Now() + UnixOffset()).time_since_epoch().count());
    send(message.SerializeAsString());
    return snapshot.health().odometry().accepted() > 0;
  });
  EXPECT_EQ(after.health().odometry().invalid(), 3) << "the oversized one is never read";
}

TEST(OdometryInput, ItsEndpointIsOpenedOnlyForThatSource) {
  const RunningDaemon first({"motion.source=external"});
  const std::string taken = "motion.endpoint=" + first.program.LoggedAfter("taking odometry on ");
  const RunningDaemon without({taken, "motion.source=lidar"});
  RunningProgram with(OnLoopback(
      {LOOKOUT_DAEMON}, {taken, "motion.source=external", "state_dir=" + first.state.path().string()}));
  EXPECT_EQ(with.ExitStatus(), 2);
  EXPECT_THAT(with.Errors(), testing::HasSubstr("cannot take odometry on"));
}

}  // namespace
}  // namespace lookout
