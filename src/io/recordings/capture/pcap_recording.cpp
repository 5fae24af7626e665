#include "io/recordings/capture/pcap_recording.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/input_error.hpp"
#include "io/host/address.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {

PcapRecording::PcapRecording(std::filesystem::path path, std::vector<LidarRoute> routes)
    : path_(std::move(path)), routes_(std::move(routes)), frames_(path_) {}

std::optional<Input> PcapRecording::Next() {
  while (const auto frame = frames_.Next()) {
    const std::optional<UdpFrame>& udp = frame->udp;
    const std::optional<std::size_t> lidar = udp ? Route(*udp, frame->time) : std::nullopt;
    if (udp && HoldsRays(udp->payload)) {
      started_ |= lidar.has_value();
      if (!lidar) other_lidars_.Add(udp);
    }
    if (!started_) {
      before_start_.Add(udp);
    } else if (lidar) {
      return Datagram{.lidar = *lidar,
                      .payload = udp->payload,
                      .arrival = frame->time,
                      .drops = {},
                      .strangers = router_->strangers(*lidar)};
    }
  }
  if (!started_) Refuse();
  return std::nullopt;
}

std::optional<std::size_t> PcapRecording::Route(const UdpFrame& frame, Instant arrival) {
  if (!router_) {
    if (!HoldsRays(frame.payload)) return std::nullopt;
    std::size_t& port = routes_.front().port;
    if (routes_.size() == 1 && (port == kDefaultLidarPort || port == 0)) {
      if (!IsFromFirstLidar(frame)) return std::nullopt;
      port = frame.port == kDefaultLidarPort || SoonUsesFactoryPort(arrival) ? kDefaultLidarPort : frame.port;
    }
    router_.emplace(routes_);
  }
  return router_->Route(frame.port, frame.source_address, frame.payload, arrival);
}

bool PcapRecording::IsFromFirstLidar(const UdpFrame& frame) const {
  return HoldsRays(frame.payload) &&
         routes_.front().sender.value_or(frame.source_address) == frame.source_address;
}

// A pipe cannot be looked ahead in.
bool PcapRecording::SoonUsesFactoryPort(Instant from) const {
  if (!std::filesystem::is_regular_file(path_)) return false;
  PcapFrames ahead(path_);
  for (auto frame = ahead.Next(); frame && frame->time < from + LidarRouter::kPatience;
       frame = ahead.Next()) {
    if (frame->udp && frame->udp->port == kDefaultLidarPort && IsFromFirstLidar(*frame->udp)) return true;
  }
  return false;
}

std::string PcapRecording::FragmentAdvice() const {
  return fmt::format(
      "{} datagrams lack some of their IP fragments: a capture filter by port keeps only the first, so "
      "filter by host",
      frames_.incomplete_datagrams());
}

void PcapRecording::Refuse() const {
  std::vector<std::string> wanted;
  wanted.reserve(routes_.size());
  for (const LidarRoute& route : routes_) {
    wanted.push_back(
        fmt::format("{}to port {}", route.sender ? "from " + Ipv4Text(*route.sender) + " " : "", route.port));
  }
  throw InputError(
      fmt::format("{} holds no data packets of a known lidar{}. It holds: {}{}{}{}", path_.string(),
                  other_lidars_.empty() ? "" : fmt::format(" {}, as configured", fmt::join(wanted, " or ")),
                  before_start_.Describe(), frames_.cut() ? "; then it is cut short" : "",
                  frames_.incomplete_datagrams() > 0 ? "; " + FragmentAdvice() : "",
                  other_lidars_.empty() && before_start_.HasSidePackets()
                      ? ". A lidar was there, but only its position packets were captured: check that its "
                        "laser and motor are on, and that the capture filter takes its data port"
                      : ""));
}

std::vector<std::string> PcapRecording::Warnings() const {
  std::vector<std::string> warnings;
  if (frames_.cut()) {
    warnings.push_back(fmt::format("{} is cut short after {} packets, and was played up to there ({})",
                                   path_.string(), frames_.count(), *frames_.cut()));
  }
  // A capture may begin and end within a datagram of each lidar.
  if (frames_.incomplete_datagrams() > 2 * routes_.size()) warnings.push_back(FragmentAdvice());
  if (!other_lidars_.empty()) {
    warnings.push_back(
        fmt::format("{} holds lidars that are not configured (by lidars.N.listen and lidars.N.sender) and "
                    "were left out: {}",
                    path_.string(), other_lidars_.Describe()));
  }
  return warnings;
}

}  // namespace lookout
