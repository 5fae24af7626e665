#include "training/harvest.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "classification/classifier.hpp"
#include "segmentation/segmenter.hpp"
#include "simulation/simulated_lidar.hpp"
#include "training/blemishes.hpp"

namespace lookout {
namespace {

// Counts which thing's returns went into which cluster.
class Census : public PointLabelSink {
 public:
  Census(const TrainingScene& scene, std::span<const ObjectId> hits)
      : scene_(scene), hits_(hits), largest_part_(scene.kind_of_thing.size()) {}

  void OnLabel(std::uint64_t index, PointLabel /*label*/, std::optional<std::uint32_t> cluster) override {
    if (!cluster || hits_[index] < 0) return;
    const std::size_t thing = scene_.thing_of_object[hits_[index]];
    if (scene_.kind_of_thing[thing] == Kind::kUnknown) return;
    largest_part_[thing] = std::max(largest_part_[thing], ++returns_[*cluster][thing]);
  }

  [[nodiscard]] std::optional<Kind> KindOf(const Cluster& cluster) const {
    constexpr float kClearShare = 0.7F;
    const auto found = returns_.find(cluster.number);
    if (found == returns_.end()) return Kind::kUnknown;

    KindProbabilities shares{};
    float named_share = 0;
    for (const auto& [thing, count] : found->second) {
      const bool is_scrap = 2 * count < largest_part_[thing];
      if (is_scrap) continue;
      const float share = static_cast<float>(count) / static_cast<float>(cluster.points.size());
      named_share += share;
      if (count == largest_part_[thing]) shares[static_cast<int>(scene_.kind_of_thing[thing])] += share;
    }
    shares[static_cast<int>(Kind::kUnknown)] = 1 - named_share;
    if (std::ranges::max(shares) < kClearShare) return std::nullopt;
    return Likeliest(shares);
  }

 private:
  const TrainingScene& scene_;
  std::span<const ObjectId> hits_;
  std::map<std::uint32_t, std::map<std::size_t, int>> returns_;  // By cluster and thing.
  std::vector<int> largest_part_;                                // By thing.
};

}  // namespace

std::vector<Sample> Harvest(const TrainingScene& scene) {
  SimulatedCloud cloud = CastTurn(scene.scene, scene.beams, scene.azimuth_step_rad);
  SceneDice dice(scene.scene.seed, kBlemishStream);
  AddBlemishes(cloud.points, scene.beams.elevations_rad.size(), dice);
  Census census(scene, cloud.hits);
  // Like most users, it does not tell the segmenter how the lidar is mounted.
  Segmenter segmenter({}, scene.beams, &census);
  segmenter.AddCloud(cloud.points, Instant{});

  std::vector<Sample> samples;
  for (const Cluster& cluster : segmenter.Collect()) {
    if (!MayHaveKind(cluster)) continue;
    if (const auto kind = census.KindOf(cluster)) samples.push_back({Describe(cluster), *kind});
  }
  return samples;
}

}  // namespace lookout
