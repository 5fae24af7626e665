#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/frames.hpp"
#include "peers/comparisons.hpp"
#include "peers/timing.hpp"

namespace lookout::peers {
namespace {

// Each scan is run alone, and the counts are pooled.
std::string GroundScore(const std::function<Segment()>& start, const Scans& scans) {
  Tally tally;
  for (const Scan& scan : scans) {
    const Segmentation said = start()(scan.points);
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      if (scan.point_truth[i] == PointTruth::kGround) {
        ++(said.is_ground[i] != 0 ? tally.right : tally.missed);
      } else if (said.is_ground[i] != 0 && scan.point_truth[i] != PointTruth::kUnscored) {
        ++tally.wrong;
      }
    }
  }
  return fmt::format("F1 {:.1f} %", tally.F1());
}

// An object is found if one cluster has most of its points, and lies mostly in its box.
void CountIfScored(const LabelledBox& label, const Scan& scan, const Segmentation& said, Tally& objects) {
  constexpr float kMarginM = 0.3F;  // Of the box; and above its bottom, where the ground may be.
  const float reach_m = label.box.size_m.norm() / 2 + 2 * kMarginM;
  KnownObject object{.label = label};
  std::ptrdiff_t raised_count = 0;
  std::map<int, std::ptrdiff_t> raised_by_cluster;
  std::map<int, std::ptrdiff_t> near_by_cluster;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const Eigen::Vector3f place_m(scan.points[i].x_m, scan.points[i].y_m, scan.points[i].z_m);
    if ((place_m - label.box.centre_m).norm() > reach_m || !label.box.Holds(place_m, kMarginM)) continue;
    ++near_by_cluster[said.clusters[i]];
    if (!label.box.Holds(place_m)) continue;
    ++object.point_count;
    if (place_m.z() < label.box.BottomM() + kMarginM) continue;
    ++raised_count;
    ++raised_by_cluster[said.clusters[i]];
  }
  if (!Scope().Includes(object)) return;
  const bool is_found = std::ranges::any_of(raised_by_cluster, [&](const auto& share) {
    const auto [cluster, count] = share;
    return cluster != kNoCluster && 2 * count > raised_count &&
           2 * near_by_cluster[cluster] > std::ranges::count(said.clusters, cluster);
  });
  ++(is_found ? objects.right : objects.missed);
}

// Times are for a scan.
struct DriveOutcome {
  Duration ground_time = Duration::max();
  Duration whole_time = Duration::max();
  std::string found;
};

DriveOutcome SegmentDrive(const std::function<Segment()>& start, const Scans& drive, int passes) {
  DriveOutcome outcome;
  Tally objects;
  for (int pass = 0; pass < passes; ++pass) {
    const Segment segment = start();
    Duration ground_time{};
    Duration cluster_time{};
    for (const Scan& scan : drive) {
      const Segmentation said = segment(scan.points);
      ground_time += said.ground_time;
      cluster_time += said.cluster_time;
      if (pass > 0) continue;
      for (const LabelledBox& label : scan.labels.boxes) CountIfScored(label, scan, said, objects);
    }
    outcome.ground_time = std::min(outcome.ground_time, ground_time / std::ssize(drive));
    outcome.whole_time = std::min(outcome.whole_time, (ground_time + cluster_time) / std::ssize(drive));
  }
  outcome.found = fmt::format("finds {} of {}", objects.right, objects.right + objects.missed);
  return outcome;
}

}  // namespace

void CompareSegmentation(std::span<const SegmentingPeer> peers, const Scans& drive, const Scans& ground,
                         const LookoutRun& run, ComparisonTable& table) {
  const Outcome our_ground{run[Stage::kGround], GroundScore(StartLabellingLookout, ground)};
  const Outcome our_whole{run[Stage::kGround] + run[Stage::kCluster],
                          SegmentDrive(StartLabellingLookout, drive, 1).found};
  std::vector<Outcome> wholes;
  for (const SegmentingPeer& peer : peers) {
    const DriveOutcome theirs = SegmentDrive(peer.start, drive, kPasses);
    wholes.push_back({theirs.whole_time, theirs.found});
    if (peer.ground_name.empty()) continue;
    table.Add("ground, a scan", peer.ground_name, {theirs.ground_time, GroundScore(peer.start, ground)},
              our_ground);
  }
  for (std::size_t i = 0; i < peers.size(); ++i)
    table.Add("ground and clusters, a scan", peers[i].name, wholes[i], our_whole);
}

}  // namespace lookout::peers
