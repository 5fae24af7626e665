#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/input_error.hpp"
#include "core/classification/classifier.hpp"
#include "core/classification/online_forest.hpp"
#include "core/learning/confusion.hpp"
#include "core/learning/shape_groups.hpp"
#include "peers/comparisons.hpp"
#include "peers/pcl_methods.hpp"
#include "peers/timing.hpp"

namespace lookout::peers {
namespace {

// Nothing where the labels do not say.
std::optional<Kind> TrueKind(const Cluster& cluster, const LabelledFrame& labels) {
  constexpr float kMarginM = 0.3F;
  const Eigen::Vector3f centre_m = UprightBox::Over(cluster.box, cluster.bottom_m, cluster.top_m).centre_m;
  for (const LabelledBox& label : labels.boxes) {
    if (label.box.Holds(centre_m, kMarginM)) return label.kind;
  }
  return labels.IsLabelledAt(centre_m) ? std::optional(Kind::kUnknown) : std::nullopt;
}

// The same forest for either set of features: it learns from the first half, and is asked about the second.
std::string FeatureScore(std::span<const Sample> samples, const std::vector<FeatureGroup>& groups) {
  constexpr std::size_t kTrees = 100;
  constexpr int kLearningPasses = 10;
  OnlineForest learner(kTrees, {.groups = groups}, 1);
  learner.Learn(samples.first(samples.size() / 2), kLearningPasses);
  const Forest forest = learner.ToForest();
  Confusion confusion;
  for (const Sample& sample : samples.subspan(samples.size() / 2))
    confusion.Add(sample.kind, Likeliest(forest.Predict(sample.features)));
  return fmt::format("macro F1 {:.0f} %", 100 * confusion.MacroF1());
}

// Only the clusters that the pipeline would describe. `describe` fills in their features and says how long
// that took.
template <typename DescribeAll>
Outcome DescribeDrive(const Scans& drive, const LookoutRun& run, const std::vector<FeatureGroup>& groups,
                      const DescribeAll& describe) {
  Duration quickest = Duration::max();
  std::vector<Sample> samples;
  for (int pass = 0; pass < kPasses; ++pass) {
    Duration total{};
    samples.clear();
    for (std::size_t scan = 0; scan < drive.size(); ++scan) {
      // Copies, which are in the cache as clusters are that have just been made.
      std::vector<KeptCluster> clusters;
      for (const KeptCluster& kept : run.clusters[scan]) {
        if (MayHaveKind(kept.get())) clusters.emplace_back(kept.get());
      }
      std::vector<Features> features(clusters.size());
      total += describe(clusters, features);
      for (std::size_t i = 0; i < clusters.size(); ++i) {
        if (const auto kind = TrueKind(clusters[i].get(), drive[scan].labels))
          samples.push_back({features[i], *kind});
      }
    }
    quickest = std::min(quickest, total / std::ssize(drive));
  }
  if (samples.size() < 2) throw InputError("the drive has no clusters where it is labelled");
  return {quickest, FeatureScore(samples, groups)};
}

Duration DescribeByLookout(std::span<const KeptCluster> clusters, std::span<Features> features) {
  return TimeOf([&] {
    for (std::size_t i = 0; i < clusters.size(); ++i)
      features[i] = Describe(clusters[i].get(), ShapeGroupSet());
  });
}

Duration DescribeByPcl(std::span<const KeptCluster> clusters, std::span<Features> features) {
  std::vector<std::span<const Point>> points;
  for (const KeptCluster& cluster : clusters) points.push_back(cluster.get().points);
  std::vector<BookFeatures> values(clusters.size());
  const Duration time = DescribeAsTheBook(points, values);
  for (std::size_t i = 0; i < clusters.size(); ++i) std::ranges::copy(values[i], features[i].begin());
  return time;
}

}  // namespace

void CompareFeatures(const Scans& drive, const LookoutRun& run, ComparisonTable& table) {
  table.Add("features, a scan", "the book's 61, on PCL",
            DescribeDrive(drive, run, {{"book", 0, kBookFeatureCount}}, DescribeByPcl),
            DescribeDrive(drive, run, ShapeGroups(), DescribeByLookout));
}

}  // namespace lookout::peers
