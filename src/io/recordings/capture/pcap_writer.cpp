#include "io/recordings/capture/pcap_writer.hpp"

#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

namespace lookout {
namespace {

constexpr std::uint32_t kFactoryAddress = 0xC0A801C9;  // 192.168.1.201

iphdr BroadcastIpHeader(std::size_t udp_bytes) {
  iphdr ip{};
  ip.version = IPVERSION;
  ip.ihl = sizeof ip / 4;
  ip.tot_len = htons(sizeof ip + udp_bytes);
  ip.ttl = MAXTTL;
  ip.protocol = IPPROTO_UDP;
  ip.saddr = htonl(kFactoryAddress);
  ip.daddr = htonl(INADDR_BROADCAST);
  const auto words = std::bit_cast<std::array<std::uint16_t, sizeof ip / 2>>(ip);
  ip.check = ~(std::accumulate(words.begin(), words.end(), 0U) % 0xFFFF);
  return ip;
}

}  // namespace

PcapWriter::PcapWriter(const std::filesystem::path& path) : draft_(path), dumper_(nullptr, pcap_dump_close) {
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> format(pcap_open_dead(DLT_EN10MB, IP_MAXPACKET),
                                                          pcap_close);
  dumper_.reset(pcap_dump_open(format.get(), draft_.path().c_str()));
  if (!dumper_) draft_.ThrowCannotWrite();
}

void PcapWriter::Write(std::span<const std::byte> payload, Instant time, std::uint16_t port) {
  const ether_header ethernet{.ether_dhost = {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
                              .ether_shost = {0x60, 0x76, 0x88, 0, 0, 0},
                              .ether_type = htons(ETHERTYPE_IP)};
  udphdr udp{};
  udp.source = udp.dest = htons(port);
  udp.len = htons(sizeof udp + payload.size());
  const iphdr ip = BroadcastIpHeader(sizeof udp + payload.size());

  std::vector<std::byte> frame(sizeof ethernet + sizeof ip + sizeof udp + payload.size());
  auto end = frame.begin();
  const auto append = [&](auto part) { end = std::ranges::copy(std::as_bytes(part), end).out; };
  append(std::span(&ethernet, 1));
  append(std::span(&ip, 1));
  append(std::span(&udp, 1));
  append(payload);

  const auto time_us = std::chrono::round<std::chrono::microseconds>(time.time_since_epoch()).count();
  const auto size = static_cast<bpf_u_int32>(frame.size());
  const pcap_pkthdr record{.ts = {time_us / 1'000'000, time_us % 1'000'000}, .caplen = size, .len = size};
  pcap_dump(reinterpret_cast<u_char*>(dumper_.get()), &record, reinterpret_cast<const u_char*>(frame.data()));
  if (std::ferror(pcap_dump_file(dumper_.get())) != 0) draft_.ThrowCannotWrite();
}

void PcapWriter::Close() {
  if (pcap_dump_flush(dumper_.get()) != 0) draft_.ThrowCannotWrite();
  dumper_.reset();
  draft_.Commit();
}

}  // namespace lookout
