#include <fmt/core.h>
#include <malloc.h>

#include <filesystem>
#include <memory>
#include <optional>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/standard_output.hpp"
#include "apps/tool/train_command.hpp"
#include "core/base/input_error.hpp"
#include "core/learning/sample_format.hpp"
#include "lab/training/labelled_data.hpp"
#include "lab/training/trainer.hpp"

namespace lookout {
namespace {

struct TrainArguments {
  std::filesystem::path output;
  std::filesystem::path reference;
  TrainingOptions training;
  std::vector<std::filesystem::path> box_folders;
  std::vector<std::filesystem::path> point_folders;
  std::vector<std::filesystem::path> test_folders;
  std::optional<ClassSet> classes;
};

void PrintTrainingScores(const Model& model, std::string_view name, std::span<const Sample> held_out) {
  if (held_out.empty()) return fmt::print("\nNothing of {} was held out, so it has no scores.\n", name);
  const Confusion scores = Score(model, held_out);
  fmt::print("\nOn clusters of {} that it did not learn from, in %:\n", name);
  fmt::print("{:<12}{:>9}{:>11}{:>8}{:>7}\n", "kind", "clusters", "precision", "recall", "F1");
  for (const Kind kind : {Kind::kPedestrian, Kind::kCyclist, Kind::kVehicle, Kind::kUnknown}) {
    if (scores.Count(kind) == 0) {
      fmt::print("{:<12}{:>9}\n", KindName(kind), 0);
      continue;
    }
    fmt::print("{:<12}{:>9}{:>11.1f}{:>8.1f}{:>7.1f}\n", KindName(kind), scores.Count(kind),
               100 * scores.Precision(kind), 100 * scores.Recall(kind), 100 * scores.F1(kind));
  }
}

std::vector<LabelledData> ReadTrainingFolders(const TrainArguments& arguments) {
  std::vector<LabelledData> sources;
  const auto add = [&](LabelledData source) {
    // Or it would be scored on what it has learned.
    for (const LabelledData& earlier : sources) {
      if (std::filesystem::equivalent(earlier.name, source.name))
        throw InputError(source.name + " is named twice");
    }
    sources.push_back(std::move(source));
  };
  for (const auto& folder : arguments.box_folders) add(ReadDataWithBoxes(folder));
  for (const auto& folder : arguments.point_folders)
    add(ReadDataWithPointClasses(folder, *arguments.classes));
  for (const auto& folder : arguments.test_folders) {
    add(ReadDataWithBoxes(folder));
    sources.back().HoldOutAll();
  }
  return sources;
}

void RunTrain(const TrainArguments& arguments) {
  DraftFile draft(arguments.output);
  std::optional<DraftFile> reference_draft;
  if (!arguments.reference.empty()) reference_draft.emplace(arguments.reference);
  // Each scene needs large buffers for a moment. Handing them back each time would cost a fifth of the run.
  mallopt(M_TOP_PAD, 64 << 20);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
  const std::vector<LabelledData> sources = ReadTrainingFolders(arguments);
  std::vector<Sample> labelled;
  for (const LabelledData& source : sources) std::ranges::copy(source.to_learn, std::back_inserter(labelled));
  const TrainingResult result = [&] {
    ProgressBar bar("training");
    return Train(arguments.training, labelled, [&](double fraction_done) { bar.Show(fraction_done); });
  }();
  WriteResult(draft, SerialiseModel(result.model));
  if (reference_draft) WriteResult(*reference_draft, SerialiseSamples(ReferenceSamples(result.held_out)));
  fmt::print("Learned from {} clusters.\n", result.sample_count);
  if (arguments.training.scenes > 0) PrintTrainingScores(result.model, "simulated scenes", result.held_out);
  for (const LabelledData& source : sources) PrintTrainingScores(result.model, source.name, source.held_out);
  FlushOutput();
}

}  // namespace

CLI::App& AddTrainSubcommand(CLI::App& train, const char* name, const char* purpose,
                             std::filesystem::path& output) {
  CLI::App& command = *train.add_subcommand(name, purpose);
  for (CLI::Option* const option : train.get_options()) command.excludes(option);
  command.add_option("-o,--output", output, "Where to write the model")->required()->type_name("FILE");
  return command;
}

void AddTrainCommand(CLI::App& app) {
  constexpr int kMostScenes = 100'000;
  const auto arguments = std::make_shared<TrainArguments>();
  CLI::App& train =
      *app.add_subcommand("train", "Trains the classifier on simulated or labelled scans, or another model");
  train.footer("The same options give the same file, and the defaults give the built-in model.");
  train.add_option("-o,--output", arguments->output, "Where to write the model; required")->type_name("FILE");
  AddChoiceOption<Method>(train, "--method", arguments->training.method,
                          "A random forest, or a support vector machine",
                          {{"forest", Method::kForest}, {"svm", Method::kSvm}})
      ->default_str("forest");
  train
      .add_option("--data", arguments->box_folders,
                  "Scans with labelled boxes to learn from, such as KITTI's")
      ->type_name("FOLDER");
  CLI::Option* const points = train
                                  .add_option("--point-data", arguments->point_folders,
                                              "Scans with a class for each point to learn from")
                                  ->type_name("FOLDER");
  CLI::Option* const classes = AddClassesOption(train, arguments->classes);
  points->needs(classes);
  classes->needs(points);
  train.add_option("--test", arguments->test_folders, "Scans with labelled boxes, only to score on")
      ->type_name("FOLDER");
  train
      .add_option("--reference", arguments->reference,
                  "Also writes held-out samples, as are built in for learning's guard")
      ->type_name("FILE");
  AddSeedOption(train, arguments->training.seed, "Decides the scenes and the learning");
  const CLI::Option* const scenes = AddNumberOption(
      train, "--scenes", arguments->training.scenes,
      "How many simulated scenes to learn from; with labelled scans, none unless given", 0, kMostScenes);

  AddTrainSmokeCommand(train);
  AddTrainPredictionCommand(train);
  AddTrainPilotCommand(train);
  train.callback([arguments, scenes, &train] {
    if (!train.get_subcommands().empty()) return;
    if (train.count("--output") == 0) throw InputError("--output is required");
    const bool has_data = !arguments->box_folders.empty() || !arguments->point_folders.empty();
    if (has_data && scenes->count() == 0) arguments->training.scenes = 0;
    RunTrain(*arguments);
  });
}

}  // namespace lookout
