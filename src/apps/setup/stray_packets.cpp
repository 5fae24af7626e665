#include "apps/setup/stray_packets.hpp"

#include <fmt/format.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <boost/asio/ip/udp.hpp>
#include <memory>
#include <set>
#include <thread>

#include "apps/daemon/datagram_pieces.hpp"
#include "io/recordings/capture/udp_frame.hpp"
#include "sensors/lidars/makers.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

using Udp = boost::asio::ip::udp;
using Sniffer = std::unique_ptr<pcap_t, decltype(&pcap_close)>;

constexpr int kNearbyPorts = 8;
constexpr int kMostReadAtOnce = 256;
constexpr std::size_t kMostStrays = 64;

std::vector<Udp::socket> OpenFreePorts(boost::asio::io_context& io, const ListenAddress& listen) {
  std::set<int> ports;
  for (const int middle : {int{listen.port}, int{kDataPort}, int{kPositionPort}}) {
    for (int port = std::max(middle - kNearbyPorts, 1); port <= std::min(middle + kNearbyPorts, UINT16_MAX);
         ++port)
      ports.insert(port);
  }
  std::vector<Udp::socket> sockets;
  for (const int port : ports) {
    Udp::socket socket(io, Udp::v4());
    socket.non_blocking(true);
    boost::system::error_code taken;
    if (!socket.bind({boost::asio::ip::make_address_v4(listen.host), static_cast<std::uint16_t>(port)},
                     taken))
      sockets.push_back(std::move(socket));
  }
  return sockets;
}

// Null unless this user may capture. It is given all UDP over IPv4, and its fragments.
Sniffer OpenSniffer(const ListenAddress& listen) {
  constexpr int kMostHeaderBytes = 128;
  constexpr int kSnapBytes = kMaxDatagramBytes + kMostHeaderBytes;
  const bool is_loopback = listen.host.starts_with("127.");
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  Sniffer sniffer(pcap_open_live(is_loopback ? "lo" : "any", kSnapBytes, /*promisc=*/0,
                                 /*to_ms=*/10, error.data()),
                  pcap_close);
  const std::string filter = fmt::format("ip and udp{}", is_loopback ? " and dst host " + listen.host : "");
  bpf_program program{};
  const bool is_ready =
      sniffer && pcap_compile(sniffer.get(), &program, filter.c_str(), 1, PCAP_NETMASK_UNKNOWN) == 0 &&
      pcap_setfilter(sniffer.get(), &program) == 0 && pcap_setnonblock(sniffer.get(), 1, error.data()) == 0;
  pcap_freecode(&program);
  if (!is_ready) sniffer.reset();
  return sniffer;
}

}  // namespace

std::vector<StrayPackets> FindStrayPackets(const ListenAddress& listen) {
  constexpr int kRounds = 50;
  constexpr std::chrono::milliseconds kRest{20};
  std::set<StrayPackets> found;
  const auto note = [&](std::uint32_t sender, std::uint16_t port, std::span<const std::byte> payload) {
    const ClassifiedPacket packet = ClassifyPacket(payload);
    if (found.size() < kMostStrays && packet.maker != nullptr)
      found.insert({sender, port, packet.kind == PacketTraits::Kind::kRays, packet.maker->name});
  };
  boost::asio::io_context io;
  std::vector<Udp::socket> sockets = OpenFreePorts(io, listen);
  const Sniffer sniffer = OpenSniffer(listen);
  std::vector<std::byte> bytes(kMaxDatagramBytes);
  IpReassembler fragments;
  for (int round = 0; round < kRounds; ++round) {
    std::this_thread::sleep_for(kRest);
    for (Udp::socket& socket : sockets) {
      Udp::endpoint sender;
      boost::system::error_code none;
      const std::size_t size = socket.receive_from(boost::asio::buffer(bytes), sender, 0, none);
      if (!none)
        note(sender.address().to_v4().to_uint(), socket.local_endpoint().port(),
             std::span(bytes).first(size));
    }
    pcap_pkthdr* header = nullptr;
    const u_char* data = nullptr;
    for (int i = 0; sniffer && i < kMostReadAtOnce && pcap_next_ex(sniffer.get(), &header, &data) == 1; ++i) {
      if (const auto frame = ParseUdpFrame(pcap_datalink(sniffer.get()),
                                           std::as_bytes(std::span(data, header->caplen)), {}, fragments))
        note(frame->source_address, frame->port, frame->payload);
    }
  }
  std::vector<StrayPackets> strays(found.begin(), found.end());
  std::ranges::stable_sort(strays, {},
                           [&](const StrayPackets& stray) { return std::abs(stray.port - listen.port); });
  return strays;
}

}  // namespace lookout
