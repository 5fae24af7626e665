#include "io/recordings/capture/pcap_frames.hpp"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/base/input_error.hpp"
#include "io/host/input_file.hpp"

namespace lookout {

PcapFrames::PcapFrames(const std::filesystem::path& path) : capture_(nullptr, pcap_close) {
  InputFile file = OpenInputFile(path);
  std::array<char, PCAP_ERRBUF_SIZE> cause{};
  capture_.reset(
      pcap_fopen_offline_with_tstamp_precision(file.get(), PCAP_TSTAMP_PRECISION_NANO, cause.data()));
  if (!capture_) {
    throw InputError(
        fmt::format("{} is not a pcap or pcapng capture ({}), nor a .mcap or .db3 recording, nor a .bin or "
                    ".pcd cloud",
                    path.string(), cause.data()));
  }
  std::ignore = file.release();  // The capture closes it.

  if (const int link_type = pcap_datalink(capture_.get()); !CanParseLinkType(link_type)) {
    throw InputError(fmt::format("{} holds {} frames; capture on the lidar's Ethernet interface",
                                 path.string(), pcap_datalink_val_to_description_or_dlt(link_type)));
  }
  std::error_code pipe_has_no_size;
  file_bytes_ = std::filesystem::file_size(path, pipe_has_no_size);
}

std::optional<PcapFrames::Frame> PcapFrames::Next() {
  if (cut_) return std::nullopt;
  pcap_pkthdr* record = nullptr;
  const u_char* bytes = nullptr;
  const int status = pcap_next_ex(capture_.get(), &record, &bytes);
  if (status == PCAP_ERROR) cut_ = pcap_geterr(capture_.get());
  if (status != 1) return std::nullopt;
  ++count_;
  frame_bytes_ += record->caplen;

  const std::chrono::seconds whole(std::clamp<std::int64_t>(record->ts.tv_sec, 0, kLatestRecording.count()));
  const Duration part(record->ts.tv_usec);  // Nanoseconds, as was asked for on opening.
  const Instant time = times_.Next(whole + part);
  return Frame{time, ParseUdpFrame(pcap_datalink(capture_.get()),
                                   std::as_bytes(std::span(bytes, record->caplen)), time, fragments_)};
}

double PcapFrames::FractionRead() const {
  return static_cast<double>(frame_bytes_) / static_cast<double>(file_bytes_);
}

}  // namespace lookout
