#include "apps/setup/packet_check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "apps/daemon/receiver.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

void CheckModel(const LidarOptions& options, const LidarSurvey& lidar, Findings& findings) {
  const DecoderStatus status = lidar.decoder().Status({});
  const char* const echoes = !status.return_mode                       ? ""
                             : status.return_mode == ReturnMode::kDual ? ", with dual returns"
                             : status.return_mode == ReturnMode::kLast ? ", with the last return"
                                                                       : ", with the strongest return";
  findings.Fine(fmt::format("It is a {} that turns at {:.1f} Hz{}.", status.model,
                            1 / Seconds(lidar.turn_period), echoes));
  if (lidar.fits_configuration()) return;
  findings.Fault(fmt::format("The configured {} is for another model, so its packets are refused.",
                             options.decoder.calibration.has_value() ? "calibration" : "'model'"));
  if (!options.decoder.calibration.has_value()) findings.Set("model", status.model);
}

void CheckLoss(const LidarSurvey& lidar, Findings& findings) {
  constexpr double kTolerablePercent = 1;
  const PacketCounts counts = lidar.decoder().Status({}).packets;
  const double lost_percent =
      100 * static_cast<double>(counts.lost) / static_cast<double>(counts.lost + counts.decoded);
  const std::string loss = fmt::format("{} of {} packets were lost ({:.1f} %).", counts.lost,
                                       counts.lost + counts.decoded, lost_percent);
  if (lost_percent > kTolerablePercent) {
    findings.Fault(loss +
                   " Check the cable, any switch or wireless link on the way, and this computer's load.");
  } else {
    findings.Fine(loss);
  }
  if (lidar.other_datagrams > 0)
    findings.Note(fmt::format("{} datagrams on its port were not a lidar's.", lidar.other_datagrams));
}

void CheckClock(const LidarSurvey& lidar, Findings& findings) {
  const std::optional<double> lead_s = lidar.decoder().Status({}).clock_lead_s;
  if (!lead_s) return;
  findings.Fine(
      fmt::format("Within the hour, its clock is {:.3f} s {} the computer's. Lookout needs no agreement.",
                  std::abs(*lead_s), *lead_s > 0 ? "ahead of" : "behind"));
}

// Only a gap that stays in the same place for whole turns is a setting.
void CheckFieldOfView(const LidarOptions& options, const LidarSurvey& lidar, Findings& findings) {
  constexpr int kBins = LidarSurvey::kAzimuthBins;
  constexpr int kNarrowestCropDeg = 10;
  constexpr int kNarrowestViewDeg = 30;
  int gap_deg = 0;
  int from_deg = 0;
  for (int degree = 0, run = 0; degree < 2 * kBins; ++degree) {
    run = lidar.azimuths[degree % kBins] ? 0 : run + 1;
    if (run > gap_deg) std::tie(gap_deg, from_deg) = std::pair(run, (degree + 1) % kBins);
  }
  if (lidar.turns.size() < 3 || gap_deg < kNarrowestCropDeg || gap_deg > kBins - kNarrowestViewDeg) return;
  const int to_deg = (from_deg + kBins - gap_deg) % kBins;
  const std::string view = fmt::format("It sends only the azimuths from {} to {} degrees", from_deg, to_deg);
  if (Degrees(options.field_of_view.span_rad) < static_cast<float>(kBins - gap_deg + kNarrowestCropDeg))
    return findings.Fine(view + ".");
  findings.Fault(
      view +
      ", so the rest counts as missing. If that is not meant, widen the field of view on its web page.");
  findings.Set("field_of_view_deg.0", from_deg);
  findings.Set("field_of_view_deg.1", to_deg);
}

}  // namespace

void CheckPackets(const LidarOptions& options, const LidarSurvey& lidar, Findings& findings) {
  if (lidar.decoder().Status({}).packets.decoded > 0) {
    CheckModel(options, lidar, findings);
    CheckLoss(lidar, findings);
    CheckClock(lidar, findings);
    CheckFieldOfView(options, lidar, findings);
  } else if (lidar.data_packets > 0) {
    findings.Fault(fmt::format("Its packets are {}.", lidar.decoder().Status({}).refusal.InWords()));
  } else if (lidar.side_packets > 0) {
    findings.Fault(
        fmt::format("Only position packets arrive here. This is the sensor's telemetry port: listen on its "
                    "data port, which is {} on a Velodyne as shipped.",
                    kDefaultLidarPort));
  } else if (lidar.other_datagrams > 0) {
    findings.Fault(
        fmt::format("{} datagrams arrived, and none is a known lidar's. Something else sends to this port.",
                    lidar.other_datagrams));
  }
}

void CheckReceiveBuffer(Findings& findings) {
  int most_bytes = 0;
  if (!(std::ifstream("/proc/sys/net/core/rmem_max") >> most_bytes) ||
      most_bytes >= Receiver::kWantedBufferBytes)
    return;
  findings.About("this computer");
  findings.Note(
      fmt::format("The kernel caps the receive buffer at {} KiB, so a short stall loses packets. The package "
                  "raises it; or run: sudo sysctl net.core.rmem_max={}",
                  most_bytes / 1024, Receiver::kWantedBufferBytes));
}

}  // namespace lookout
