#include <fmt/core.h>
#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <memory>

#include "capture/draft_file.hpp"
#include "tool/commands.hpp"
#include "tool/progress_bar.hpp"
#include "training/trainer.hpp"

namespace lookout {
namespace {

struct TrainArguments {
  std::filesystem::path output;
  TrainingOptions training;
};

void WriteModel(DraftFile& draft, std::span<const std::byte> bytes) {
  std::ofstream file(draft.path(), std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) draft.ThrowCannotWrite();
  draft.Commit();
}

void PrintTrainingScores(const TrainingResult& result) {
  fmt::print("Learned from {} clusters; out-of-bag error {:.1f} %.\n\n", result.sample_count,
             100 * result.out_of_bag_error);
  fmt::print("On simulated scenes that it did not learn from, in %:\n");
  fmt::print("{:<12}{:>9}{:>11}{:>8}{:>7}\n", "kind", "clusters", "precision", "recall", "F1");
  for (const auto& [kind, name] :
       {std::pair{Kind::kPedestrian, "pedestrian"}, std::pair{Kind::kCyclist, "cyclist"},
        std::pair{Kind::kVehicle, "vehicle"}, std::pair{Kind::kUnknown, "unknown"}}) {
    const Confusion& scores = result.held_out;
    fmt::print("{:<12}{:>9}{:>11.1f}{:>8.1f}{:>7.1f}\n", name, scores.Count(kind),
               100 * scores.Precision(kind), 100 * scores.Recall(kind), 100 * scores.F1(kind));
  }
}

void RunTrain(const TrainArguments& arguments) {
  DraftFile draft(arguments.output);
  // Each scene needs large buffers for a moment. Handing them back each time would cost a fifth of the run.
  mallopt(M_TOP_PAD, 64 << 20);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
  const TrainingResult result = [&] {
    ProgressBar bar("Training");
    return Train(arguments.training, [&](double fraction_done) { bar.Show(fraction_done); });
  }();
  WriteModel(draft, SerialiseModel(result.model));
  PrintTrainingScores(result);
}

}  // namespace

void AddTrainCommand(CLI::App& app) {
  constexpr int kMostScenes = 100'000;
  const auto arguments = std::make_shared<TrainArguments>();
  CLI::App& train = *app.add_subcommand("train", "Train a classifier on simulated scans");
  train.footer("The same options give the same file, and the defaults give the built-in model.");
  train.add_option("-o,--output", arguments->output, "Where to write the model")
      ->required()
      ->type_name("FILE");
  train.add_option("--seed", arguments->training.seed, "Decides the scenes and the trees")
      ->capture_default_str()
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{UINT32_MAX}));
  train.add_option("--scenes", arguments->training.scenes, "How many scenes to learn from, one scan of each")
      ->capture_default_str()
      ->check(CLI::Range(1, kMostScenes));
  train.callback([arguments] { RunTrain(*arguments); });
}

}  // namespace lookout
