#include <cstddef>
#include <memory_resource>
#include <string_view>
#include <unordered_map>

#include "core/perception/perception.hpp"
#include "io/recordings/capture/cloud_files.hpp"
#include "lab/evaluation/smoke_runs.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

class AirborneFlags : public PerceptionObserver, PointLabelSink {
 public:
  void OnSnapshot(const Snapshot& /*snapshot*/) override {}
  PointLabelSink* LabelSink(std::size_t /*lidar*/) override { return this; }
  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> /*cluster*/) override {
    flags.at(index) = label == PointLabel::kAirborne;
  }

  std::vector<bool> flags;
};

// A dual-return recording repeats a lone echo. It counts once, and as airborne if any copy was called so.
void CountDistinct(std::span<const Point> points, std::span<const std::uint16_t> classes,
                   const std::vector<bool>& said, AirborneCounts& counts) {
  constexpr std::uint16_t kAirborneClass = 110;
  struct Verdict {
    std::uint16_t point_class = 0;
    bool said_airborne = false;
  };
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, Verdict> distinct(points.size(),
                                                              &memory);  // By the bytes of x, y and z.
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!IsReturn(points[i])) continue;
    const std::string_view place(reinterpret_cast<const char*>(&points[i]), offsetof(Point, intensity));
    const auto found = distinct.try_emplace(place, Verdict{classes[i]}).first;
    if (said[i]) found->second.said_airborne = true;
  }
  for (const auto& [place, verdict] : distinct) {
    counts.Add(verdict.point_class == kAirborneClass,
               TruthOfClass(verdict.point_class, ClassSet::kSemanticKitti) == PointTruth::kRoadUser,
               verdict.said_airborne);
  }
}

}  // namespace

void AirborneCounts::Add(bool is_airborne, bool is_road_user, bool said_airborne) {
  if (is_airborne) {
    ++(said_airborne ? airborne.right : airborne.missed);
    return;
  }
  ++solids;
  if (said_airborne) ++airborne.wrong;
  if (is_road_user) ++road_user_points;
  if (is_road_user && said_airborne) ++road_user_points_lost;
}

AirborneCounts& AirborneCounts::operator+=(const AirborneCounts& other) {
  airborne += other.airborne;
  solids += other.solids;
  road_user_points += other.road_user_points;
  road_user_points_lost += other.road_user_points_lost;
  return *this;
}

AirborneCounts RunAirborneLabels(const std::filesystem::path& folder, const PerceptionOptions& options,
                                 const std::function<void(double)>& progress) {
  const std::vector<LabelledScan> files = FindPointLabels(folder);
  AirborneCounts counts;
  AirborneFlags said;
  std::unique_ptr<Perception> perception;
  Instant now;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (i == 0 || files[i].scan.parent_path() != files[i - 1].scan.parent_path()) {
      perception = std::make_unique<Perception>(options, MakeLidarDecoder, said);
    }
    const std::vector<Point> points = ReadScan(files[i].scan);
    said.flags.assign(points.size(), false);
    perception->Process(Cloud{points, now += kCloudPeriod});
    CountDistinct(points, ReadPointClasses(files[i].labels, points.size()), said.flags, counts);
    progress(static_cast<double>(i + 1) / static_cast<double>(files.size()));
  }
  return counts;
}

}  // namespace lookout
