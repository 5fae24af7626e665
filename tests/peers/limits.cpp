#include "peers/limits.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/classification/classifier.hpp"
#include "peers/comparison_table.hpp"
#include "peers/timing.hpp"

namespace lookout::peers {
namespace {

// A copy counts each byte twice: read, and written.
struct Bandwidth {
  double read_bytes_per_s = 0;
  double copy_bytes_per_s = 0;
};

// By the C library's loops, which use the widest instructions that the core has.
Bandwidth MeasureBandwidth(std::size_t buffer_bytes) {
  constexpr std::size_t kBytesPerPass = std::size_t{1} << 30;
  std::vector<char> buffer(buffer_bytes, 1);
  // Volatile, so that no round is optimised away.
  char* volatile const start = buffer.data();
  [[maybe_unused]] const void* volatile result = nullptr;
  const auto bytes_per_s = [&](const auto& round) {
    return kBytesPerPass / Seconds(QuickestPass([&] {
             for (std::size_t done = 0; done < kBytesPerPass; done += buffer_bytes) result = round();
           }));
  };
  return {bytes_per_s([&] { return std::memchr(start, 0, buffer_bytes); }),
          bytes_per_s([&] { return std::memcpy(start, start + buffer_bytes / 2, buffer_bytes / 2); })};
}

}  // namespace

std::vector<StageLoad> StageLoads(const Scans& drive, const LookoutRun& run) {
  const double bytes_per_point = static_cast<double>(sizeof(Point)) / drive.size();  // Of the mean scan.
  double scan_bytes = 0;
  double cluster_bytes = 0;
  double described_bytes = 0;
  double face_bytes = 0;
  for (std::size_t scan = 0; scan < drive.size(); ++scan) {
    scan_bytes += bytes_per_point * drive[scan].points.size();
    for (const KeptCluster& cluster : run.clusters[scan]) {
      const double bytes = bytes_per_point * cluster.get().points.size();
      cluster_bytes += bytes;
      face_bytes += static_cast<double>(cluster.get().face.size_bytes()) / drive.size();
      if (MayHaveKind(cluster.get())) described_bytes += bytes;
    }
  }
  return {{"ground, a scan", scan_bytes + cluster_bytes, run[Stage::kGround]},
          {"cluster, a scan", 2 * cluster_bytes, run[Stage::kCluster]},
          {"classify, a scan", described_bytes, run[Stage::kClassify]},
          {"track, a scan", cluster_bytes, run[Stage::kTrack]},
          {"odometry, a scan", face_bytes, run[Stage::kOdometry]}};
}

std::string LimitsMarkdown(std::span<const StageLoad> loads) {
  const Bandwidth ram = MeasureBandwidth(std::size_t{256} << 20);
  const Bandwidth cache = MeasureBandwidth(std::size_t{128} << 10);
  std::string text = fmt::format(
      "This core reads {:.0f} GB/s from RAM and {:.0f} GB/s from L2; it copies at {:.0f} and {:.0f} GB/s.\n\n"
      "| stage | kB moved | time | times the limit of RAM | of L2 |\n|---|---|---|---|---|\n",
      ram.read_bytes_per_s / 1e9, cache.read_bytes_per_s / 1e9, ram.copy_bytes_per_s / 1e9,
      cache.copy_bytes_per_s / 1e9);
  for (const StageLoad& load : loads) {
    const double bytes_per_s = load.bytes / Seconds(load.time);
    text += fmt::format("| {} | {:.0f} | {} | {:.1f} | {:.0f} |\n", load.work, load.bytes / 1e3,
                        TimeText(load.time), ram.read_bytes_per_s / bytes_per_s,
                        cache.read_bytes_per_s / bytes_per_s);
  }
  return text;
}

}  // namespace lookout::peers
