#include "apps/daemon/pipeline.hpp"

#include <gtest/gtest.h>

#include <Eigen/Core>
#include <atomic>
#include <memory>

#include "apps/daemon/allocation_count.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "lookout/v1/snapshot.pb.h"
#include "sensors/lidars/makers.hpp"
#include "support/eventually.hpp"

namespace lookout {
namespace {

template <typename Question>
bool HealthBecomes(Pipeline& pipeline, Question question) {
  return Eventually([&] {
    const Health* health = pipeline.NewHealth();
    return health != nullptr && question(*health);
  });
}

// The lidar's own: the yard holds too little to fix the vehicle's motion.
bool StatusBecomes(Pipeline& pipeline, Status status) {
  return HealthBecomes(pipeline, [&](const Health& health) { return health.lidars[0].status == status; });
}

TEST(AllocationCount, SeesNewAndEigenOnAnyThread) {
  std::vector<int> numbers;
  Eigen::VectorXf vector;
  std::uint64_t seen = 0;
  std::jthread([&] {
    const std::uint64_t before = AllocationCount();
    numbers.resize(9);
    vector.setZero(9);
    seen = AllocationCount() - before;
  }).join();
  EXPECT_EQ(seen, 2);
}

TEST(Pipeline, AllocatesNothingOnceWarm) {
  Receiver receiver(kOneFreePort);
  std::atomic<int> with_tracks = 0;
  Pipeline pipeline({}, receiver, [&](std::span<const std::byte> message) {
    constexpr std::size_t kMoreThanHealthAlone = 400;
    with_tracks += message.size() > kMoreThanHealthAlone ? 1 : 0;
  });
  UdpSender stranger(DestinationOf(receiver.ports()[0]));
  auto sensor = std::make_unique<LiveSensor>(DestinationOf(receiver.ports()[0]));
  ASSERT_TRUE(StatusBecomes(pipeline, Status::kOk));

  const std::uint64_t before = AllocationCount();
  const int enough = with_tracks + 100;
  stranger.Send({}, {});
  ASSERT_TRUE(Eventually([&] { return with_tracks >= enough; }));
  sensor.reset();
  ASSERT_TRUE(StatusBecomes(pipeline, Status::kBlind));
  EXPECT_EQ(AllocationCount(), before);
}

TEST(Pipeline, PacketsThatPiledUpBeforeItsStartAreNoOverload) {
  Receiver receiver(kOneFreePort);
  UdpSender sender(DestinationOf(receiver.ports()[0]));
  for (int i = 0; i < 20; ++i) sender.Send({}, {});
  std::this_thread::sleep_for(2 * Pipeline::kMaxDatagramAge);
  Pipeline pipeline({}, receiver, [](std::span<const std::byte> /*message*/) {});
  EXPECT_TRUE(HealthBecomes(pipeline, [&](const Health& health) {
    const LidarHealth& lidar = health.lidars[0];
    if (lidar.packets.malformed == 0) sender.Send({}, {});
    EXPECT_LT(lidar.drops.queue, 20);
    return lidar.packets.malformed > 0;
  }));
}

TEST(Pipeline, TheLargestSnapshotIsEncodedWithoutAllocating) {
  TrackReport track;
  track.footprint.resize(kMaxFootprintCorners, {1, 1});
  Snapshot largest;
  largest.tracks.assign(kMaxTracks, track);
  for (const std::string_view model : KnownLidarModels()) {
    largest.health.lidars.assign(kMaxLidars, {.reasons = {}, .model = model, .packets = {}, .drops = {}});
    SnapshotEncoder encoder(1);
    encoder.Encode({});
    const std::uint64_t before = AllocationCount();
    encoder.Encode(largest);
    EXPECT_EQ(AllocationCount(), before) << model;
  }
}

TEST(Pipeline, AStalledPublisherHoldsUpNothingAndGoesOnWithTheNewest) {
  Receiver receiver(kOneFreePort);
  std::vector<std::uint64_t> sequences;
  std::atomic<bool> done = false;
  PerceptionOptions options;
  options.snapshot_period = std::chrono::milliseconds(5);
  const Pipeline pipeline(options, receiver, [&](std::span<const std::byte> bytes) {
    v1::Snapshot snapshot;
    ASSERT_TRUE(snapshot.ParseFromArray(bytes.data(), bytes.size()));
    if (!sequences.empty() && snapshot.sequence() > sequences.back() + 2) done = true;
    sequences.push_back(snapshot.sequence());
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  });
  EXPECT_TRUE(Eventually([&] { return done.load(); }));
}

TEST(Pipeline, SaysThatAFloodOfRubbishIsNotData) {
  Receiver receiver(kOneFreePort);
  Pipeline pipeline({}, receiver, [](std::span<const std::byte> /*message*/) {});
  const std::jthread flood([&](const std::stop_token& stop) {
    UdpSender sender(DestinationOf(receiver.ports()[0]));
    while (!stop.stop_requested()) sender.Send(std::array<std::byte, kPacketBytes>{}, {});
  });
  EXPECT_TRUE(HealthBecomes(pipeline, [](const Health& health) {
    return health.status == Status::kBlind && health.reasons.Has(Reason::kBadData) &&
           health.lidars[0].packets.malformed > 5000;
  }));
}

}  // namespace
}  // namespace lookout
