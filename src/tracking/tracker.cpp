#include "tracking/tracker.hpp"

#include <algorithm>

namespace lookout {

Tracker::Tracker(std::size_t /*lidar_count*/) { seen_.reserve(kMaxTracks); }

void Tracker::Update(const Sweep& sweep) {
  std::erase_if(seen_, [&](const auto& old) { return sweep.time - old.first > sweep.turn_period * 9 / 10; });
  for (const Detection& detection : sweep.detections) {
    if (seen_.size() == kMaxTracks) {
      ++overflow_count_;
      continue;
    }
    const Cluster& cluster = *detection.cluster;
    TrackReport report;
    report.id = next_id_++;
    report.kind = static_cast<Kind>(std::ranges::max_element(detection.kinds) - detection.kinds.begin());
    report.kind_probabilities = detection.kinds;
    report.box = cluster.box;
    report.bottom_m = cluster.bottom_m;
    report.top_m = cluster.top_m;
    report.footprint = cluster.footprint;
    report.existence = 1;
    report.point_count = cluster.points.size();
    seen_.emplace_back(sweep.time, report);
  }
}

void Tracker::Report(Instant /*time*/, const EgoState& /*ego*/, std::vector<TrackReport>& reports) const {
  reports.clear();
  for (const auto& [time, report] : seen_) reports.push_back(report);
}

std::uint64_t Tracker::overflow_count() const { return overflow_count_; }

}  // namespace lookout
