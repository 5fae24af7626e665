#include "lab/training/trainer.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <future>
#include <random>
#include <string>
#include <thread>

#include "core/base/input_error.hpp"
#include "core/classification/online_forest.hpp"
#include "core/learning/shape_groups.hpp"
#include "core/learning/svm_fit.hpp"
#include "lab/training/sample_collection.hpp"

namespace lookout {
namespace {

constexpr std::size_t kTreeCount = 32;
constexpr int kScenesPerBatch = 1500;  // Bounds the memory, however many scenes there are.
constexpr int kPasses = 4;

// An SVM's training time grows with the square of its samples, and its prediction time with their number.
// These many scenes fill its quotas, which are by kind.
constexpr std::array<std::size_t, kKindCount> kMostSvmSamples{4500, 900, 400, 900};
constexpr int kMostSvmScenes = 400;

// A leaf splits only after hundreds of samples, so a small set is shown more often.
int PassesFor(std::size_t samples) { return std::clamp(static_cast<int>(30'000 / samples), kPasses, 30); }

TreeOptions ShapeOnlyTrees() {
  return {.groups = ShapeGroups(),
          .max_depth = 18,
          .max_leaves = 1500,
          .tests_per_leaf = 160,
          .samples_per_split = 300,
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
std::vector<Sample> CollectFromScenes(int count, std::mt19937_64& seeds,
                                      const std::function<void()>& on_scene) {
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  std::deque<std::future<std::vector<Sample>>> running;
  std::vector<Sample> samples;
  while (count > 0 || !running.empty()) {
    for (; count > 0 && running.size() <= cores; --count) {
      running.push_back(
          std::async(std::launch::async, [seed = seeds()] { return CollectSamples(RandomScene(seed)); }));
    }
    std::ranges::copy(running.front().get(), std::back_inserter(samples));
    running.pop_front();
    on_scene();
  }
  return samples;
}

void RequireTwoKinds(std::span<const Sample> samples) {
  if (samples.empty()) throw InputError("there are no labelled clusters to learn from");
  const Kind kind = samples.front().kind;
  if (std::ranges::all_of(samples, [&](const Sample& sample) { return sample.kind == kind; })) {
    throw InputError("all " + std::to_string(samples.size()) + " clusters to learn from are of one class, " +
                     std::string(KindName(kind)) + "; a classifier needs two or more");
  }
}

std::vector<Sample> ChooseForSvm(std::vector<Sample> samples, std::mt19937_64& seeds) {
  std::ranges::shuffle(samples, seeds);
  std::array<std::size_t, kKindCount> counts{};
  std::erase_if(samples, [&](const Sample& sample) {
    return ++counts[static_cast<std::size_t>(sample.kind)] >
           kMostSvmSamples[static_cast<std::size_t>(sample.kind)];
  });
  return samples;
}

}  // namespace

TrainingResult Train(const TrainingOptions& options, std::span<const Sample> labelled,
                     const std::function<void(double)>& progress) {
  const int scenes =
      options.method == Method::kSvm ? std::min(options.scenes, kMostSvmScenes) : options.scenes;
  const int held_out_scenes = std::min((scenes + 9) / 10, kScenesPerBatch);
  int scenes_done = 0;
  const auto on_scene = [&] { progress(static_cast<double>(++scenes_done) / (scenes + held_out_scenes)); };

  std::mt19937_64 seeds(options.seed);
  std::size_t sample_count = labelled.size();
  // Real samples are few and precious, so they are in every batch.
  const auto next_batch = [&] {
    auto batch = CollectFromScenes(std::min(kScenesPerBatch, scenes - scenes_done), seeds, on_scene);
    std::erase_if(batch, [&](const Sample& sample) { return seeds() % 100 >= PercentKept(sample); });
    sample_count += batch.size();
    batch.insert(batch.end(), labelled.begin(), labelled.end());
    return batch;
  };
  std::vector<Sample> batch = next_batch();
  RequireTwoKinds(batch);

  const auto fit_svm = [&] {
    batch = ChooseForSvm(std::move(batch), seeds);
    sample_count = batch.size();
    return Model(SvmFit(batch, ShapeOnlyTrees().groups, seeds()).ToSvm());
  };
  const auto grow_forest = [&] {
    OnlineForest forest(kTreeCount, ShapeOnlyTrees(), seeds());
    forest.Learn(batch, PassesFor(batch.size()));
    while (scenes_done < scenes) forest.Learn(next_batch(), kPasses);
    return Model(forest.ToForest());
  };
  return {options.method == Method::kSvm ? fit_svm() : grow_forest(), sample_count,
          CollectFromScenes(held_out_scenes, seeds, on_scene)};
}

std::vector<Sample> ReferenceSamples(std::span<const Sample> held_out) {
  constexpr std::ptrdiff_t kCount = 6000;
  std::mt19937_64 random(1);
  std::vector<Sample> thinned;
  std::ranges::copy_if(held_out, std::back_inserter(thinned), [&](const Sample& sample) {
    return sample.kind != Kind::kUnknown || random() % 3 == 0;
  });
  std::vector<Sample> chosen;
  std::ranges::sample(thinned, std::back_inserter(chosen), kCount, random);
  return chosen;
}

Confusion Score(const Model& model, std::span<const Sample> samples) {
  Confusion confusion;
  for (const Sample& sample : samples) confusion.Add(sample.kind, Likeliest(model.Predict(sample.features)));
  return confusion;
}

}  // namespace lookout
