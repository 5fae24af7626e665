#include "training/trainer.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <random>
#include <thread>

#include "classification/online_forest.hpp"
#include "training/harvest.hpp"

namespace lookout {
namespace {

constexpr std::size_t kTreeCount = 32;
constexpr int kScenesPerBatch = 1000;  // Bounds the memory, however many scenes there are.
constexpr int kPasses = 8;

TreeOptions ShapeOnlyTrees() {
  using namespace feature;
  // Intensity is left out: sensors disagree on its scale, and a simulation on what things reflect.
  return {.groups = {kPointCount, kNearestRange, kCovariance, kInertia, kZoneCovariance, kSliceSize, kStature,
                     kStature, kStature, kOutline, kOutline, kView, kBands, kSurface, kSurface},
          .max_depth = 16,
          .max_leaves = 1000,
          .tests_per_leaf = 160,
          .samples_per_split = 250,
          .min_gain_bits = 0.02F};
}

// Sets what the model believes when a shape does not decide. Most clusters are of no kind, and unthinned they
// would outvote a well-seen car. But the scenes are fuller of people than the world, so a handful of
// returns, or a thin band of them, must lean the other way.
std::uint64_t PercentKept(const Sample& sample) {
  const float points = sample.features[feature::kPointCount.first];
  if (sample.kind == Kind::kUnknown) return points < 40 ? 100 : 38;
  const bool is_sliver = sample.kind != Kind::kVehicle && sample.features[feature::kStature.first + 2] < 0.6F;
  return points < 20 || is_sliver ? 40 : 100;
}

// On all cores, and in the order of the seeds however many there are.
std::vector<Sample> HarvestScenes(int count, std::mt19937_64& seeds, const std::function<void()>& on_scene) {
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  std::deque<std::future<std::vector<Sample>>> running;
  std::vector<Sample> samples;
  while (count > 0 || !running.empty()) {
    for (; count > 0 && running.size() <= cores; --count) {
      running.push_back(
          std::async(std::launch::async, [seed = seeds()] { return Harvest(RandomScene(seed)); }));
    }
    std::ranges::copy(running.front().get(), std::back_inserter(samples));
    running.pop_front();
    on_scene();
  }
  return samples;
}

}  // namespace

TrainingResult Train(const TrainingOptions& options, const std::function<void(double)>& progress) {
  const int held_out_scenes = std::min((options.scenes + 9) / 10, kScenesPerBatch);
  int scenes_done = 0;
  const auto on_scene = [&] {
    progress(static_cast<double>(++scenes_done) / (options.scenes + held_out_scenes));
  };

  std::mt19937_64 seeds(options.seed);
  OnlineForest forest(kTreeCount, ShapeOnlyTrees(), seeds());
  std::size_t sample_count = 0;
  double out_of_bag_error = 0;
  while (scenes_done < options.scenes) {
    auto batch = HarvestScenes(std::min(kScenesPerBatch, options.scenes - scenes_done), seeds, on_scene);
    std::erase_if(batch, [&](const Sample& sample) { return seeds() % 100 >= PercentKept(sample); });
    sample_count += batch.size();
    out_of_bag_error = forest.Learn(batch, kPasses);
  }

  TrainingResult result{forest.ToModel(), sample_count, out_of_bag_error, {}};
  for (const Sample& sample : HarvestScenes(held_out_scenes, seeds, on_scene)) {
    result.held_out.Add(sample.kind, Likeliest(result.model.Predict(sample.features)));
  }
  return result;
}

}  // namespace lookout
