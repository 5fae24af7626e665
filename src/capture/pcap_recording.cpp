#include "capture/pcap_recording.hpp"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/input_error.hpp"
#include "base/input_file.hpp"
#include "lidar/packet_format.hpp"

namespace lookout {
namespace {

// Late enough for any capture, and early enough that two such times can be added.
constexpr std::chrono::seconds kLatestCapture(std::int64_t{1} << 32);

Instant CaptureTime(const pcap_pkthdr& record) {
  const std::chrono::seconds whole(std::clamp<std::int64_t>(record.ts.tv_sec, 0, kLatestCapture.count()));
  return Instant(whole + Duration(record.ts.tv_usec));  // Nanoseconds, as was asked for on opening.
}

}  // namespace

PcapRecording::PcapRecording(std::filesystem::path path)
    : path_(std::move(path)), capture_(nullptr, pcap_close) {
  InputFile file = OpenInputFile(path_);
  std::array<char, PCAP_ERRBUF_SIZE> cause{};
  capture_.reset(
      pcap_fopen_offline_with_tstamp_precision(file.get(), PCAP_TSTAMP_PRECISION_NANO, cause.data()));
  if (!capture_) {
    throw InputError(
        fmt::format("{} is not a pcap or pcapng capture ({}), nor a .bin cloud or a folder of them",
                    path_.string(), cause.data()));
  }
  std::ignore = file.release();  // The capture closes it.

  if (const int link_type = pcap_datalink(capture_.get()); !CanParseLinkType(link_type)) {
    throw InputError(fmt::format("{} holds {} frames; capture on the lidar's Ethernet interface",
                                 path_.string(), pcap_datalink_val_to_description_or_dlt(link_type)));
  }
  std::error_code pipe_has_no_size;
  file_bytes_ = std::filesystem::file_size(path_, pipe_has_no_size);
}

std::optional<Input> PcapRecording::Next() {
  pcap_pkthdr* record = nullptr;
  const u_char* bytes = nullptr;
  while (!cut_) {
    const int status = pcap_next_ex(capture_.get(), &record, &bytes);
    if (status == PCAP_ERROR) cut_ = pcap_geterr(capture_.get());
    if (status != 1) break;
    ++frame_count_;
    frame_bytes_ += record->caplen;

    const auto frame =
        ParseUdpFrame(pcap_datalink(capture_.get()), std::as_bytes(std::span(bytes, record->caplen)));
    const Instant arrival = Steady(CaptureTime(*record));
    if (frame && IsPlayed(*frame, arrival))
      return Datagram{.payload = frame->payload, .arrival = arrival, .drops = {}};
    if (!sensor_) before_sensor_.Add(frame);
  }
  if (!sensor_) {
    throw InputError(fmt::format("{} holds no Velodyne data packets (UDP of {} bytes). It holds: {}{}",
                                 path_.string(), kPacketBytes, before_sensor_.Describe(),
                                 cut_ ? "; then it is cut short" : ""));
  }
  return std::nullopt;
}

// Captures are stamped by the wall clock, which can be set back. Time goes on from where it had got to.
Instant PcapRecording::Steady(Instant captured) {
  constexpr Duration kMaxDisorder = std::chrono::milliseconds(20);
  if (captured + clock_steps_ < newest_ - kMaxDisorder) clock_steps_ = newest_ - captured;
  newest_ = std::clamp(captured + clock_steps_, newest_, Instant(kLatestCapture));
  return newest_;
}

bool PcapRecording::IsPlayed(const UdpFrame& frame, Instant arrival) {
  // After this much silence, another address on the same port is the sensor's replacement.
  constexpr Duration kGone = std::chrono::seconds(1);
  if (!IsDataPacket(frame.payload)) {
    return sensor_ && frame.port == sensor_->port && frame.sent_bytes != kPositionPacketBytes;
  }
  if (sensor_ && (frame.port != sensor_->port ||
                  (frame.source_address != sensor_->address && arrival - sensor_->last_heard < kGone))) {
    ++other_sensors_packets_;
    return false;
  }
  sensor_ = {.address = frame.source_address, .port = frame.port, .last_heard = arrival};
  return true;
}

double PcapRecording::FractionRead() const {
  return static_cast<double>(frame_bytes_) / static_cast<double>(file_bytes_);
}

std::vector<std::string> PcapRecording::Warnings() const {
  std::vector<std::string> warnings;
  if (cut_) {
    warnings.push_back(fmt::format("{} is cut short after {} packets, and was played up to there ({})",
                                   path_.string(), frame_count_, *cut_));
  }
  if (other_sensors_packets_ > 0) {
    warnings.push_back(
        fmt::format("{} holds several lidars; the first (port {}) was played, and {} packets of the "
                    "others were not",
                    path_.string(), sensor_->port, other_sensors_packets_));
  }
  return warnings;
}

}  // namespace lookout
