#include "lab/training/sample_collection.hpp"

#include <algorithm>
#include <map>

#include "core/classification/classifier.hpp"
#include "core/segmentation/segmenter.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "lab/training/sensor_artefacts.hpp"

namespace lookout {
namespace {

// Counts which thing's returns went into which cluster.
class Census : public PointLabelSink {
 public:
  explicit Census(const Ownership& ownership)
      : ownership_(ownership), largest_part_(ownership.kind_of_thing.size()) {}

  void OnLabel(std::uint64_t index, PointLabel /*label*/, std::optional<std::uint32_t> cluster) override {
    const int thing = ownership_.thing_of_point[index];
    if (!cluster || thing == kNoThing || ownership_.kind_of_thing[thing] == Kind::kUnknown) return;
    largest_part_[thing] = std::max(largest_part_[thing], ++returns_[*cluster][thing]);
  }

  void VisitIfClear(const Cluster& cluster, const ClusterVisitor& visit) {
    constexpr float kClearShare = 0.7F;
    KindProbabilities shares{1, 0, 0, 0};
    std::pair<int, int> most_returns_and_thing{0, kNoThing};
    for (const auto& [thing, count] : returns_[cluster.number]) {
      const std::optional<Kind> kind = ownership_.kind_of_thing[thing];
      const int whole = ownership_.things_are_single && kind ? largest_part_[thing] : count;
      const bool is_scrap = 2 * count < whole;
      if (is_scrap) continue;
      const float share = static_cast<float>(count) / static_cast<float>(cluster.points.size());
      shares[static_cast<int>(Kind::kUnknown)] -= share;
      if (!kind || count < whole) continue;
      shares[static_cast<int>(*kind)] += share;
      most_returns_and_thing = std::max(most_returns_and_thing, {count, thing});
    }
    if (std::ranges::max(shares) < kClearShare) return;
    const Kind kind = Likeliest(shares);
    visit(cluster, kind, kind == Kind::kUnknown ? kNoThing : most_returns_and_thing.second);
  }

 private:
  const Ownership& ownership_;
  std::map<std::uint32_t, std::map<int, int>> returns_;  // By cluster and thing.
  std::vector<int> largest_part_;                        // By thing.
};

}  // namespace

void LabelClusters(std::span<const Point> scan, const BeamLayout& beams, const Ownership& ownership,
                   const ClusterVisitor& visit) {
  Census census(ownership);
  // Like most users, it does not tell the segmenter how the lidar is mounted.
  Segmenter segmenter({}, beams, &census);
  segmenter.AddCloud(scan, Instant{});
  for (const Cluster& cluster : segmenter.Collect()) {
    if (MayHaveKind(cluster)) census.VisitIfClear(cluster, visit);
  }
}

std::vector<Sample> CollectSamples(const TrainingScene& scene) {
  SimulatedCloud cloud = CastTurn(scene.scene, scene.beams, scene.azimuth_step_rad);
  SceneDice dice(scene.scene.seed, kArtefactStream);
  AddSensorArtefacts(cloud.points, scene.beams.elevations_rad.size(), dice);
  Ownership ownership{std::move(cloud.hits), {scene.kind_of_thing.begin(), scene.kind_of_thing.end()}};
  for (int& hit : ownership.thing_of_point) {
    hit = hit < 0 ? kNoThing : static_cast<int>(scene.thing_of_object[hit]);
  }

  std::vector<Sample> samples;
  LabelClusters(cloud.points, scene.beams, ownership, [&](Cluster cluster, Kind kind, int /*thing*/) {
    // Real ground is rough, and often hidden where it matters.
    const float doubt_m = dice.Chance(0.1F) ? 0.2F : 0.05F;
    cluster.ground_m += doubt_m * dice.Normal();
    samples.push_back({Describe(cluster), kind});
  });
  return samples;
}

}  // namespace lookout
