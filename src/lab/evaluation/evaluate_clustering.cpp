#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "lab/baselines/baselines.hpp"
#include "lab/evaluation/detection_metrics.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/evaluation/worst_cases.hpp"

namespace lookout {
namespace {

using baselines::Boxes;

struct GroundStep {
  std::string_view name;
  baselines::Points (*remove)(const baselines::Points&, const baselines::Lidar&);
  std::string_view only_for{};
};

struct ClusterStep {
  std::string_view name;
  Boxes (*cluster)(const baselines::Points&, const baselines::Lidar&);
};

constexpr std::array kGroundSteps{
    GroundStep{"height_cut", baselines::CutByHeight},
    GroundStep{"ray",
               [](const auto& points, const auto& lidar) { return FilterByRays(points, lidar, 0.9F); }},
    GroundStep{"level_ray",
               [](const auto& points, const auto& lidar) { return FilterByRays(points, lidar, 0.02F); }},
    GroundStep{"own_ground", baselines::RemoveFittedPlanes, "run"},
    GroundStep{"own_ground", baselines::RemoveBySlopeImage, "depth"}};

constexpr std::array kClusterSteps{ClusterStep{"run", baselines::ClusterByRuns},
                                   ClusterStep{"depth", baselines::ClusterByDepth},
                                   ClusterStep{"euclidean", baselines::ClusterEuclidean},
                                   ClusterStep{"autoware", baselines::ClusterAsAutoware},
                                   ClusterStep{"adaptive", baselines::ClusterAdaptively}};

double CpuMs() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

UprightBox Unturned(const Eigen::AlignedBox3f& box) { return {box.center(), box.sizes()}; }

double BestOverlap(const Eigen::AlignedBox3f& truth, const Boxes& clusters) {
  float best = 0;
  for (const auto& cluster : clusters)
    best = std::max(best, IntersectionOverUnion(Unturned(truth), Unturned(cluster)));
  return 100.0 * best;
}

// A box without volume overlaps nothing, whatever the method.
bool CountsForClustering(const KnownObject& object) {
  return object.is_scored && !object.seen_m.isEmpty() && object.seen_m.volume() > 0;
}

class ClusterScorer {
 public:
  explicit ClusterScorer(SegmenterOptions options) : options_(std::move(options)) {}

  void Add(const Frame& frame) {
    if (std::ranges::none_of(frame.objects, CountsForClustering)) return;
    options_.mount = frame.mount;
    baselines::Lidar lidar{EstimateBeamLayout(frame.points)};
    Segmenter segmenter(options_, lidar.beams);
    const double start_ms = CpuMs();
    segmenter.AddCloud(frame.points, {});
    const std::span<const Cluster> clusters = segmenter.Collect();
    const double own_ms = CpuMs() - start_ms;
    Boxes boxes;
    for (const Cluster& cluster : clusters) {
      auto& box = boxes.emplace_back();
      for (const Point& point : cluster.points) box.extend(Eigen::Vector3f(point.x_m, point.y_m, point.z_m));
    }
    OfferWorst(frame, Score("lookout", frame, std::move(boxes), own_ms));

    // The baselines must be told the sensor's height.
    lidar.height_m = segmenter.floor().value_or(Floor{frame.mount.position_m.z()}).sensor_height_m;
    RunBaselines(frame, lidar);
  }

  [[nodiscard]] Report Finish() const {
    ExpectScoredObjects(static_cast<double>(results_.size()));
    ScoreTable table{.key = "clustering",
                     .title = "Mean 3D IoU with the best cluster, in %, and CPU time for ground and clusters",
                     .columns = {{"boxes", 0},
                                 {"iou"},
                                 {"pedestrian"},
                                 {"cyclist"},
                                 {"vehicle"},
                                 {"clusters", 0},
                                 {"ms_per_scan"}},
                     .charted = "iou"};
    for (const auto& [name, result] : results_) {
      const auto& by_kind = result.overlaps_by_kind;
      table.rows.push_back(
          {name,
           {static_cast<double>(result.overlaps.size()), Mean(result.overlaps), Mean(by_kind[1]),
            Mean(by_kind[2]), Mean(by_kind[3]), Mean(result.cluster_counts), Mean(result.times_ms)}});
    }
    std::ranges::sort(table.rows, {}, [](const auto& row) { return std::pair(-row.values[1], row.key); });
    Plot plot{"How many objects have at least this IoU", "IoU", "objects"};
    for (const ScoreTable::Row& row : table.rows) {
      if (plot.curves.size() >= 3 && row.key != "lookout") continue;
      Plot::Curve& curve = plot.curves.emplace_back(Plot::Curve{row.key, {}});
      for (int percent = 0; percent <= 100; percent += 2) {
        const double part = percent / 100.0;
        curve.points.push_back({static_cast<float>(Quantile(results_.at(row.key).overlaps, part) / 100),
                                static_cast<float>(1 - part)});
      }
    }
    return {"Clustering", {table}, {plot}, worst_.Pictures()};
  }

 private:
  struct Result {
    std::vector<double> overlaps;
    std::array<std::vector<double>, kKindCount> overlaps_by_kind;
    std::vector<double> cluster_counts;
    std::vector<double> times_ms;
  };

  void RunBaselines(const Frame& frame, const baselines::Lidar& lidar) {
    baselines::Points points;
    for (const Eigen::Vector3f& place_m : frame.Places()) {
      const Eigen::Vector3f point_m = place_m - frame.mount.position_m;
      if (point_m.norm() <= options_.max_range_m) points.push_back(point_m);
    }
    for (const GroundStep& ground : kGroundSteps) {
      double start_ms = CpuMs();
      const baselines::Points above = ground.remove(points, lidar);
      const double ground_ms = CpuMs() - start_ms;
      for (const ClusterStep& step : kClusterSteps) {
        if (!ground.only_for.empty() && ground.only_for != step.name) continue;
        start_ms = CpuMs();
        Boxes boxes = step.cluster(above, lidar);
        const double cluster_ms = CpuMs() - start_ms;
        Score(fmt::format("{}_{}", step.name, ground.name), frame, std::move(boxes), ground_ms + cluster_ms);
      }
    }
  }

  // Takes boxes that are centred on the sensor, and returns them in the vehicle frame.
  Boxes Score(const std::string& method, const Frame& frame, Boxes boxes, double time_ms) {
    for (auto& box : boxes) box.translate(frame.mount.position_m);
    Result& result = results_[method];
    result.cluster_counts.push_back(static_cast<double>(boxes.size()));
    result.times_ms.push_back(time_ms);
    for (const KnownObject& object : frame.objects) {
      if (!CountsForClustering(object)) continue;
      result.overlaps_by_kind[static_cast<std::size_t>(object.label.kind.value_or(Kind::kUnknown))].push_back(
          result.overlaps.emplace_back(BestOverlap(object.seen_m, boxes)));
    }
    return boxes;
  }

  void OfferWorst(const Frame& frame, const Boxes& boxes) {
    for (const KnownObject& object : frame.objects) {
      if (!CountsForClustering(object)) continue;
      const double overlap = BestOverlap(object.seen_m, boxes);
      worst_.Offer(fmt::format("{} {}", frame.sequence, object.label.track), -overlap, [&] {
        const UprightBox truth = Unturned(object.seen_m);
        Picture picture =
            PictureAround(frame, truth,
                          fmt::format("A {} with IoU {:.0f} %",
                                      KindName(object.label.kind.value_or(Kind::kUnknown)), overlap));
        Picture::Layer clusters{.ink = Picture::Ink::kResult, .legend = "Lookout's clusters"};
        for (const auto& box : boxes) {
          if (box.exteriorDistance(truth.centre_m) < picture.side_m)
            clusters.outlines_m.push_back(OutlineOf(Unturned(box)));
        }
        picture.layers.insert(
            picture.layers.end(),
            {clusters, {.ink = Picture::Ink::kWrong, .legend = "truth", .outlines_m = {OutlineOf(truth)}}});
        return picture;
      });
    }
  }

  SegmenterOptions options_;
  std::map<std::string, Result> results_;
  WorstCases worst_;
};

}  // namespace

Report EvaluateClustering(const FrameSource& frames, const SegmenterOptions& options) {
  ClusterScorer scorer(options);
  frames([&](const Frame& frame) { scorer.Add(frame); });
  return scorer.Finish();
}

}  // namespace lookout
