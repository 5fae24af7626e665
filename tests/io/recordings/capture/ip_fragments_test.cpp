#include <gmock/gmock.h>
#include <algorithm>
#include <random>

#include "io/recordings/capture/ip_fragments.hpp"
#include "io/recordings/capture/pcap_frames.hpp"
#include "support/property.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

std::vector<std::byte> Noise(std::size_t size, std::minstd_rand& random) {
  std::vector<std::byte> bytes(size);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
  return bytes;
}

std::vector<IpFragment> FragmentsOf(std::span<const std::byte> datagram, std::uint16_t id,
                                    std::size_t each = 1480) {
  std::vector<IpFragment> fragments;
  for (std::size_t at = 0; at < datagram.size(); at += each) {
    fragments.push_back({{.id = id},
                         at,
                         at + each >= datagram.size(),
                         datagram.subspan(at, std::min(each, datagram.size() - at))});
  }
  return fragments;
}

TEST(IpFragments, ShuffledAndInterleavedOnesGiveEachDatagramOnce) {
  ExpectProperty(
      [](std::uint32_t seed) {
        std::minstd_rand random(seed + 1);
        const std::vector datagrams{Noise(1481 + random() % 64000, random),
                                    Noise(1481 + random() % 5000, random)};
        std::vector<IpFragment> fragments = FragmentsOf(datagrams[0], 0);
        std::ranges::copy(FragmentsOf(datagrams[1], 1, 512), std::back_inserter(fragments));
        std::ranges::shuffle(fragments, random);
        IpReassembler reassembler;
        int given = 0;
        for (const IpFragment& fragment : fragments) {
          const auto whole = reassembler.Add(fragment, {});
          if (whole) RC_ASSERT(std::ranges::equal(*whole, datagrams[fragment.key.id]));
          given += whole ? 1 : 0;
        }
        RC_ASSERT(given == 2 && reassembler.incomplete_count() == 0U);
      },
      20);
}

TEST(IpFragments, ARepeatIsHarmlessButAContradictionOrAnOldPieceGivesNothing) {
  std::minstd_rand random(1);
  const std::vector<std::byte> one = Noise(4000, random);
  const std::vector<std::byte> other = Noise(4000, random);
  const std::vector<IpFragment> own = FragmentsOf(one, 7);
  const auto completes = [&](const IpFragment& first, Duration pause) {
    IpReassembler reassembler;
    reassembler.Add(first, {});
    reassembler.Add(own[1], {});
    reassembler.Add(own[2], {});
    return reassembler.Add(own[0], Instant(pause)).has_value();
  };
  EXPECT_TRUE(completes(own[1], 0s));
  EXPECT_FALSE(completes(FragmentsOf(other, 7)[1], 0s));
  EXPECT_FALSE(completes(own[1], 1s));
}

using RealFragments = RealDataTest;

TEST_F(RealFragments, TwoSensorsOnOnePortEachGiveAWholePacket) {
  PcapFrames frames(Data("makers/ouster/os_pair_fragments.pcap"));
  std::vector<std::uint32_t> senders;
  while (const auto frame = frames.Next()) {
    if (!frame->udp || frame->udp->sent_bytes < 1500) continue;
    EXPECT_EQ(frame->udp->payload.size(), frame->udp->sent_bytes);
    senders.push_back(frame->udp->source_address & 255);
  }
  EXPECT_THAT(senders, testing::UnorderedElementsAre(111, 158));
}

}  // namespace
}  // namespace lookout
