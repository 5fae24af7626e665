#include "io/recordings/capture/udp_frame.hpp"

#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <pcap/pcap.h>
#include <pcap/sll.h>
#include <pcap/vlan.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace lookout {
namespace {

struct LinkLayer {
  int type;
  std::size_t header_bytes;
  std::optional<std::size_t> ether_type_offset;
};

constexpr auto kLinkLayers = std::to_array<LinkLayer>({
    {DLT_EN10MB, ETHER_HDR_LEN, offsetof(ether_header, ether_type)},
    {DLT_LINUX_SLL, SLL_HDR_LEN, offsetof(sll_header, sll_protocol)},  // tcpdump -i any
    {DLT_LINUX_SLL2, SLL2_HDR_LEN, offsetof(sll2_header, sll2_protocol)},
    {DLT_NULL, 4, std::nullopt},  // Loopback on macOS and Windows.
    {DLT_LOOP, 4, std::nullopt},
    {DLT_RAW, 0, std::nullopt},
    {DLT_IPV4, 0, std::nullopt},
});

// All zeros if the frame is too short.
template <typename Header>
Header HeaderAt(std::span<const std::byte> frame, std::size_t offset) {
  Header header{};
  if (offset + sizeof header <= frame.size()) std::memcpy(&header, &frame[offset], sizeof header);
  return header;
}

std::optional<std::size_t> FindIpHeader(const LinkLayer& link, std::span<const std::byte> frame) {
  constexpr std::uint16_t kOuterVlan = 0x88A8;
  std::size_t offset = link.header_bytes;
  if (!link.ether_type_offset) return offset;
  std::uint16_t type = ntohs(HeaderAt<std::uint16_t>(frame, *link.ether_type_offset));
  while (type == ETHERTYPE_VLAN || type == kOuterVlan) {
    offset += VLAN_TAG_LEN;
    type = ntohs(HeaderAt<std::uint16_t>(frame, offset - sizeof type));
  }
  if (type != ETHERTYPE_IP) return std::nullopt;
  return offset;
}

}  // namespace

bool CanParseLinkType(int link_type) {
  return std::ranges::count(kLinkLayers, link_type, &LinkLayer::type) > 0;
}

std::optional<UdpFrame> ParseUdpFrame(int link_type, std::span<const std::byte> frame, Instant time,
                                      IpReassembler& fragments) {
  const auto* const link = std::ranges::find(kLinkLayers, link_type, &LinkLayer::type);
  const auto ip_offset = link == kLinkLayers.end() ? std::nullopt : FindIpHeader(*link, frame);
  if (!ip_offset) return std::nullopt;

  const auto ip = HeaderAt<iphdr>(frame, *ip_offset);
  const std::size_t ip_bytes = std::size_t{4} * ip.ihl;
  if (ip.version != IPVERSION || ip.protocol != IPPROTO_UDP || ip_bytes < sizeof ip ||
      *ip_offset + ip_bytes > frame.size())
    return std::nullopt;

  // The IP header's total length is used for fragments alone: a VLP-16 gets it wrong.
  std::span<const std::byte> datagram = frame.subspan(*ip_offset + ip_bytes);
  if (const std::uint16_t flags = ntohs(ip.frag_off); (flags & (IP_MF | IP_OFFMASK)) != 0) {
    const std::size_t size = ntohs(ip.tot_len) - ip_bytes;
    if (size > datagram.size()) return std::nullopt;
    const auto whole = fragments.Add({.key = {ip.saddr, ip.daddr, ip.id},
                                      .offset = std::size_t{8} * (flags & IP_OFFMASK),
                                      .is_last = (flags & IP_MF) == 0,
                                      .bytes = datagram.first(size)},
                                     time);
    if (!whole) return std::nullopt;
    datagram = *whole;
  }

  const auto udp = HeaderAt<udphdr>(datagram, 0);
  if (ntohs(udp.len) < sizeof udp) return std::nullopt;
  const std::size_t sent_bytes = ntohs(udp.len) - sizeof udp;
  const auto kept = datagram.subspan(sizeof udp);
  return UdpFrame{.source_address = ntohl(ip.saddr),
                  .port = ntohs(udp.dest),
                  .sent_bytes = sent_bytes,
                  .payload = kept.first(std::min(kept.size(), sent_bytes))};
}

}  // namespace lookout
