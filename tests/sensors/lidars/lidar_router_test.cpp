#include "sensors/lidars/lidar_router.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kFront = 0xC0A801C9;
constexpr std::uint32_t kRear = 0xC0A801CA;
constexpr std::uint32_t kThird = 0xC0A801CB;

class Routing : public testing::Test {
 protected:
  void Configure(const std::vector<LidarRoute>& routes) { router = LidarRouter(routes); }

  std::optional<std::size_t> Data(std::uint32_t sender, Duration time = {}, std::size_t port = kDataPort) {
    return router.Route(port, sender, RawPacket().bytes(), Instant(time));
  }
  std::optional<std::size_t> Zeros(std::size_t size, std::uint32_t sender, std::size_t port = kDataPort) {
    return router.Route(port, sender, std::vector<std::byte>(size), Instant());
  }

  LidarRouter router{std::vector<LidarRoute>{{.port = kDataPort}}};
};

TEST_F(Routing, SendersTellLidarsApartOnOnePortAndAThirdIsCountedForBoth) {
  Configure({{kDataPort, kFront}, {kDataPort, kRear}, {.port = kDataPort + 1}});
  EXPECT_EQ(Data(kRear), 1);
  EXPECT_EQ(Data(kFront), 0);
  EXPECT_EQ(Data(kThird, 1h), std::nullopt);
  EXPECT_EQ(Data(kFront, 1h, kDataPort + 1), 2);
  EXPECT_EQ(router.strangers(0), (Strangers{1, kThird}));
  EXPECT_EQ(router.strangers(1), (Strangers{1, kThird}));
  EXPECT_EQ(router.strangers(2), Strangers());
}

TEST_F(Routing, RubbishIsPassedOnToBeNamedButCapturesNoLidar) {
  EXPECT_EQ(Zeros(kPacketBytes, kThird), 0);
  EXPECT_EQ(Data(kFront), 0);
  EXPECT_EQ(Zeros(kPacketBytes, kThird), std::nullopt);
  EXPECT_EQ(Zeros(7, kFront), 0);
}

TEST_F(Routing, ANewAddressIsFollowedOnceTheOldOneHasBeenSilent) {
  EXPECT_EQ(Data(kFront), 0);
  EXPECT_EQ(Data(kRear, LidarRouter::kPatience - 1ms), std::nullopt);
  EXPECT_EQ(Data(kRear, LidarRouter::kPatience), 0);
  EXPECT_EQ(Data(kRear, LidarRouter::kPatience + 1ms), 0);
  EXPECT_EQ(Data(kThird, 1h), 0);
}

TEST_F(Routing, AnotherModelIsNotTakenForTheOldOneAtANewAddress) {
  EXPECT_EQ(Data(kFront), 0);
  const RawPacket usual;
  std::vector<std::byte> other(usual.bytes().begin(), usual.bytes().end());
  other.back() = std::byte{0x28};
  EXPECT_EQ(router.Route(kDataPort, kRear, other, Instant(1h)), std::nullopt);
  EXPECT_EQ(router.strangers(0).last_address, kRear);
}

TEST_F(Routing, ASecondSensorDoesNotStandInForOneThatFails) {
  for (const std::uint32_t sender : {kFront, kRear, kFront}) Data(sender);
  EXPECT_EQ(Data(kRear, 1h), std::nullopt);
  EXPECT_EQ(Data(kFront, 2h), 0);
}

TEST_F(Routing, PositionPacketsGoToTheirSendersLidarAndNothingElseDoes) {
  std::vector<std::byte> position(kPositionPacketBytes);
  position[198] = std::byte{1};  // Its stamp.
  const auto position_from = [&](std::uint32_t sender) {
    return router.Route(kPositionPort, sender, position, {});
  };
  Configure({{kDataPort, kFront}, {.port = kDataPort + 1}});
  EXPECT_EQ(position_from(kRear), std::nullopt);
  Data(kRear, {}, kDataPort + 1);
  EXPECT_EQ(position_from(kRear), 1);
  EXPECT_EQ(position_from(kFront), 0);
  EXPECT_EQ(Data(kFront, {}, kPositionPort), std::nullopt);
  EXPECT_EQ(router.strangers(0), Strangers());
}

TEST_F(Routing, ALoneLidarGetsPositionPacketsUntilItsSenderIsKnown) {
  std::vector<std::byte> position(kPositionPacketBytes);
  position[198] = std::byte{1};  // Its stamp.
  Configure({{.port = kDataPort}});
  EXPECT_EQ(router.Route(kPositionPort, kRear, position, {}), 0);
  Data(kFront, {}, kDataPort);
  EXPECT_EQ(router.Route(kPositionPort, kRear, position, {}), std::nullopt);
}

}  // namespace
}  // namespace lookout
