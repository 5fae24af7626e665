#include "capture/pcap_writer.hpp"

#include <fmt/core.h>
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <pcap/pcap.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <numeric>
#include <system_error>
#include <utility>
#include <vector>

#include "base/input_error.hpp"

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

PcapWriter::PcapWriter(std::filesystem::path path)
    : path_(std::move(path)), dumper_(nullptr, pcap_dump_close) {
  std::error_code unknown;
  const auto status = std::filesystem::status(path_, unknown);
  if (std::filesystem::is_regular_file(status)) path_ = std::filesystem::canonical(path_);
  if (std::filesystem::is_regular_file(status) || !std::filesystem::exists(status)) {
    draft_path_ = fmt::format("{}.{}.part", path_.string(), getpid());
  }
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> format(pcap_open_dead(DLT_EN10MB, IP_MAXPACKET),
                                                          pcap_close);
  dumper_.reset(pcap_dump_open(format.get(), (draft_path_.empty() ? path_ : draft_path_).c_str()));
  if (!dumper_) {
    throw InputError(
        fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
  }
}

PcapWriter::~PcapWriter() {
  std::error_code ignored;
  std::filesystem::remove(draft_path_, ignored);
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
  if (std::ferror(pcap_dump_file(dumper_.get())) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

void PcapWriter::Close() {
  if (pcap_dump_flush(dumper_.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
  dumper_.reset();
  if (!draft_path_.empty()) std::filesystem::rename(draft_path_, path_);
}

}  // namespace lookout
