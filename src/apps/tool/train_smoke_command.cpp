#include <fmt/core.h>

#include <memory>

#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/standard_output.hpp"
#include "apps/tool/train_command.hpp"
#include "lab/training/smoke_trainer.hpp"

namespace lookout {
namespace {

struct TrainSmokeArguments {
  std::filesystem::path output;
  SmokeSimulation simulation;
  std::vector<std::filesystem::path> clear_folders;
  std::vector<std::filesystem::path> smoky_folders;
};

SmokeExamples GatherSmokeExamples(const TrainSmokeArguments& arguments) {
  if (!arguments.clear_folders.empty())
    return ReadSmokeExamples(arguments.clear_folders, arguments.smoky_folders);
  ProgressBar bar("training");
  return SimulateSmokeExamples(arguments.simulation, [&](double fraction_done) { bar.Show(fraction_done); });
}

void RunTrainSmoke(const TrainSmokeArguments& arguments) {
  DraftFile draft(arguments.output);
  const SmokeExamples examples = GatherSmokeExamples(arguments);
  WriteResult(draft, SerialiseSmokeModel(FitSmokeModel(examples)));
  fmt::print("Learned from {} tiles with smoke and {} without.\n", examples.tiles.smoky.size(),
             examples.tiles.clear.size());
  FlushOutput();
}

}  // namespace

void AddTrainSmokeCommand(CLI::App& train) {
  const auto arguments = std::make_shared<TrainSmokeArguments>();
  CLI::App& command =
      AddTrainSubcommand(train, "smoke", "Trains the camera's smoke model instead", arguments->output);
  CLI::Option* const clear =
      command.add_option("--clear", arguments->clear_folders, "Your camera's images in clear air")
          ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
          ->type_name("FOLDER");
  CLI::Option* const smoky =
      command.add_option("--smoky", arguments->smoky_folders, "Its images that smoke fills")
          ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
          ->type_name("FOLDER");
  clear->needs(smoky);
  smoky->needs(clear);
  AddSeedOption(command, arguments->simulation.seed, "Decides the scenes")->excludes(clear);
  AddNumberOption(command, "--scenes", arguments->simulation.scenes,
                  "How many simulated scenes to learn from", 1, 10'000)
      ->excludes(clear);
  command.callback([arguments] { RunTrainSmoke(*arguments); });
}

}  // namespace lookout
