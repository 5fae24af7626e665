#include <fmt/format.h>

#include <memory>

#include "apps/tool/commands.hpp"
#include "apps/tool/report_arguments.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/train_command.hpp"
#include "core/base/model_bytes.hpp"
#include "core/learning/learned_state.hpp"
#include "io/host/read_file.hpp"
#include "lab/evaluation/trajectories.hpp"

namespace lookout {
namespace {

struct PredictionArguments {
  ReportArguments report;
  std::vector<std::filesystem::path> files;
  std::filesystem::path model;
};

void AddTrajectoryFiles(CLI::App& command, PredictionArguments& arguments) {
  command
      .add_option("FILE", arguments.files,
                  "Rows of frame, id, x and y, 0.4 s apart, as in the ETH and UCY sets")
      ->type_name("FILE")
      ->required();
}

// Published ways are smoothed and a tracker's are not, so it learns from both.
PathWeights TrainPaths(const std::vector<std::filesystem::path>& files) {
  std::vector<Walk> walks;
  for (const std::filesystem::path& file : files) {
    for (const float noise_m : {0.0F, 0.0F, 0.03F})
      std::ranges::copy(ReadWalks(file, noise_m), std::back_inserter(walks));
  }
  return FitPathWeights(walks, PathWeights::Zero());
}

Report ScorePrediction(const PredictionArguments& arguments, const Config& config) {
  if (arguments.model.empty())
    return EvaluatePrediction(arguments.files, PathWeightsOf(config.perception.model.get()));
  const std::string bytes = ReadFile(arguments.model, kMaxModelFileBytes);
  return EvaluatePrediction(arguments.files, ParsePathWeights(std::as_bytes(std::span(bytes))));
}

}  // namespace

void AddEvalPredictionCommand(CLI::App& eval) {
  const auto arguments = std::make_shared<PredictionArguments>();
  CLI::App& command =
      *eval.add_subcommand("prediction", "The error of predicted paths, beside constant velocity's");
  AddTrajectoryFiles(command, *arguments);
  command
      .add_option("--model", arguments->model,
                  "One from lookout train prediction; otherwise state_dir's, or the built-in one")
      ->type_name("FILE");
  arguments->report.AddTo(command);
  command.callback([arguments] {
    arguments->report.Deliver([&](const Config& config) { return ScorePrediction(*arguments, config); });
  });
}

void AddTrainPredictionCommand(CLI::App& train) {
  const auto arguments = std::make_shared<PredictionArguments>();
  CLI::App& command = AddTrainSubcommand(
      train, "prediction", "Trains the correction of predicted paths instead", arguments->model);
  AddTrajectoryFiles(command, *arguments);
  command.footer("Example: lookout train prediction crowds_zara03.txt uni_examples.txt -o paths.model");
  command.callback([arguments] {
    DraftFile draft(arguments->model);
    WriteResult(draft, SerialisePathWeights(TrainPaths(arguments->files)));
  });
}

}  // namespace lookout
