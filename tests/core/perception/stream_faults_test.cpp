#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "core/perception/stream_watch.hpp"
#include "sensors/lidars/makers.hpp"
#include "sensors/ouster/ouster.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

Scene StillYard(const Sensor& sensor = {}) {
  return {.objects = {Wall({9, -8}, {9, 8}), Wall({-9, 8}, {7, 8})}, .sensor = sensor};
}

PerceptionOptions WithAZoneAhead() {
  PerceptionOptions options = FixedSensor();
  options.starts_clear = true;
  options.zones = {
      {.name = "stop", .corners = {{1, -0.5}, {3, -0.5}, {3, 0.5}, {1, 0.5}}, .object_height_m = 0.8F}};
  return options;
}

void ExpectBlindThroughout(SimulatedRobot& robot, Duration duration, Reason reason) {
  int count = 0;
  robot.RunFor(duration, [&](const Snapshot& snapshot) {
    ++count;
    EXPECT_EQ(snapshot.health.status, Status::kBlind);
    EXPECT_TRUE(snapshot.health.reasons.Has(reason));
    EXPECT_NE(snapshot.zones.at(0).state, ZoneState::kClear);
  });
  EXPECT_GT(count, 0);
}

TEST(FrozenStream, IsBlindWithinATurnAndOkOnceItThaws) {
  constexpr std::size_t kPacketsPerTurn = 75;
  SimulatedRobot robot(StillYard(), WithAZoneAhead());
  std::deque<std::vector<std::byte>> turn;
  bool is_frozen = false;
  robot.Tamper([&](SimulatedPacket& packet) {
    if (is_frozen) std::copy_n(turn.front().begin(), kStampOffset, packet.bytes.begin());
    turn.push_back(packet.bytes);
    if (turn.size() > kPacketsPerTurn) turn.pop_front();
    return true;
  });
  robot.RunFor(1s);
  ASSERT_EQ(robot.latest().zones.at(0).state, ZoneState::kClear);

  is_frozen = true;
  robot.RunFor(60ms);
  ExpectBlindThroughout(robot, 2s, Reason::kFrozenStream);

  is_frozen = false;
  robot.RunFor(400ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(LateStream, IsBlindUntilItCatchesUp) {
  SimulatedRobot robot(StillYard(), WithAZoneAhead());
  std::deque<std::vector<std::byte>> queue;
  bool is_stalled = false;
  robot.Tamper([&](SimulatedPacket& packet) {
    queue.push_back(packet.bytes);
    if (is_stalled) return false;
    packet.bytes = queue.front();
    queue.pop_front();
    return true;
  });
  robot.RunFor(1s);
  ASSERT_EQ(robot.latest().zones.at(0).state, ZoneState::kClear);

  is_stalled = true;
  robot.RunFor(2s);
  is_stalled = false;
  robot.RunFor(30ms);
  ExpectBlindThroughout(robot, 3s, Reason::kLateStream);

  queue.clear();
  robot.RunFor(400ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(PositionPacketsOnly, AreBlindAndNamed) {
  SimulatedRobot robot(StillYard(), WithAZoneAhead());
  robot.Tamper([](SimulatedPacket& packet) {
    packet.bytes.assign(kPositionPacketBytes, {});
    packet.bytes[198] = std::byte{1};  // Its stamp.
    return true;
  });
  ExpectBlindThroughout(robot, 1s, Reason::kPositionPacketsOnly);
  robot.PlugLidar();
  robot.RunFor(400ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

// The decoded packets of some turns.
std::vector<RayBatch> DecodedTurns(const Sensor& sensor, Duration length) {
  SimulatedLidar lidar(StillYard(sensor));
  DecoderOptions options;
  if (const std::string metadata = lidar.head().Metadata(); !metadata.empty())
    options.calibration = Ouster().parse_calibration(metadata, "simulated.json", "");
  const auto decoder = MakeLidarDecoder(options);
  std::vector<RayBatch> batches;
  for (Instant now; now < Instant(length);) {
    const SimulatedPacket& packet = lidar.NextPacket();
    now = packet.time;
    for (const RayBatch& batch : decoder->Decode(packet.bytes, now)) batches.push_back(batch);
  }
  return batches;
}

// Plays them so many times, and gives the first fault.
std::optional<Reason> FaultOfLoops(std::vector<RayBatch> batches, int loops, bool has_fresh_stamps,
                                   bool has_noise = true) {
  StreamWatch watch(has_noise);
  const Duration length = batches.back().arrival - batches.front().arrival + 1ms;
  for (int loop = 0; loop < loops; ++loop) {
    for (RayBatch& batch : batches) {
      watch.Add(batch);
      if (watch.fault()) return watch.fault();
      batch.arrival += length;
      if (has_fresh_stamps) batch.stamp = batch.stamp.value() + length;
    }
  }
  return std::nullopt;
}

using EveryMakersStream = testing::TestWithParam<std::string>;

INSTANTIATE_TEST_SUITE_P(, EveryMakersStream, testing::Values("vlp-16", "hdl-32e", "os1-128", "mid-360"),
                         [](const auto& each) { return each.param.substr(0, 3); });

TEST_P(EveryMakersStream, IsFrozenOnlyIfATurnRecursUnderFreshStamps) {
  EXPECT_EQ(FaultOfLoops(DecodedTurns({.model = GetParam()}, 500ms), 1, true), std::nullopt);
  const std::vector<RayBatch> turn = DecodedTurns({.model = GetParam()}, 100ms);
  EXPECT_EQ(FaultOfLoops(turn, 2, true), Reason::kFrozenStream);
  EXPECT_EQ(FaultOfLoops(turn, 9, false), std::nullopt) << "a capture in a loop";
  EXPECT_EQ(FaultOfLoops(turn, 9, true, /*has_noise=*/false), std::nullopt);
}

TEST(FrozenStream, IsNotASimulatedVelodyneWithoutNoise) {
  EXPECT_EQ(FaultOfLoops(DecodedTurns({.range_noise_m = 0, .dropout = 0}, 3s), 1, true), std::nullopt);
}

// A packet for each millisecond of the sensor's clock.
class Pace : public testing::Test {
 protected:
  Pace() { Send(1s); }

  void Send(Duration length, double rate = 1) {
    for (const Duration end = stamp + length; stamp < end; stamp += 1ms) {
      now += FromSeconds(1e-3 / rate);
      watch.Add(stamp, now);
      was_faulty |= IsFaulty();
    }
  }
  [[nodiscard]] bool IsFaulty() const { return watch.is_late() || watch.has_wrong_rate(); }

  PaceWatch watch;
  Duration stamp{};
  Instant now;
  bool was_faulty = false;
};

TEST_F(Pace, StepsOfTheSensorsClockOutagesAndRebootsAreNoFault) {
  for (const auto& [step, silence] : std::initializer_list<std::pair<Duration, Duration>>{
           {5s, 0s}, {-5s, 0s}, {-300ms, 0s}, {2s, 2s}, {3s, 20s}, {-20min, 20s}, {20min, 20s}, {0s, 60s}}) {
    stamp += step;
    now += silence;
    Send(1s);
    EXPECT_FALSE(was_faulty) << step.count() << ", " << silence.count();
  }
}

TEST_F(Pace, DriftAndBunchingAreNoFault) {
  Send(300s, 0.9995);
  Send(300s, 1.0005);
  for (int bunch = 0; bunch < 100; ++bunch) {
    now += 60ms;
    Send(60ms, 1e6);
  }
  EXPECT_FALSE(was_faulty);
}

TEST_F(Pace, ABurstAfterAStallIsLateOnlyUntilItHasCaughtUp) {
  now += 500ms;
  Send(300ms, 1e6);
  EXPECT_TRUE(watch.is_late());
  Send(200ms, 1e6);
  EXPECT_FALSE(IsFaulty());
}

TEST_F(Pace, LatenessOutlastsAnOutageAndAStepBackButNotAReboot) {
  now += 2s;
  Send(1s);
  now += 1s;
  stamp += 1s;
  Send(1s);
  stamp -= 5s;
  Send(1s);
  EXPECT_TRUE(watch.is_late());
  now += 10s;
  stamp = 20min;
  Send(1ms);
  EXPECT_FALSE(IsFaulty());
}

TEST_F(Pace, LatenessWearsOff) {
  now += 200ms;
  Send(40s);
  EXPECT_TRUE(watch.is_late());
  Send(20s);
  EXPECT_FALSE(IsFaulty());
}

TEST_F(Pace, TwiceTheRateIsNoticedWithinATurnAndEnds) {
  Send(220ms, 2);
  EXPECT_TRUE(watch.has_wrong_rate());
  Send(5s, 2);
  Send(300ms);
  EXPECT_FALSE(IsFaulty());
}

TEST_F(Pace, HalfTheRateIsNoticedWithinTwoTurns) {
  Send(105ms, 0.5);
  EXPECT_TRUE(watch.has_wrong_rate());
}

}  // namespace
}  // namespace lookout
