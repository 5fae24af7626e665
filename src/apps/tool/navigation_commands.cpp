#include <fmt/format.h>

#include <memory>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/report_arguments.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/train_command.hpp"
#include "core/base/input_error.hpp"
#include "lab/trials/navigation_trials.hpp"
#include "pilot/navigation/policy_training.hpp"

namespace lookout {
namespace {

struct EvalNavigationArguments {
  ReportArguments report;
  NavigationTrial trial;
  std::vector<std::string> methods{"sarl"};
  std::optional<int> cases;
  std::optional<std::string> policy;
  bool is_square = false;
  bool closes_loop = false;
};

Report ScoreNavigation(const EvalNavigationArguments& arguments, const Config& config) {
  constexpr int kUsualRuns = 100;
  NavigationTrial trial = arguments.trial;
  trial.cases = arguments.cases.value_or(arguments.closes_loop ? kUsualRuns : trial.cases);
  trial.crossing.shape = arguments.is_square ? CrossingShape::kSquare : CrossingShape::kCircle;
  trial.methods.clear();
  for (const std::string& name : arguments.methods) {
    const Steering method = name == "orca"   ? Steering::kOrca
                            : name == "sarl" ? Steering::kSarl
                                             : Steering::kSocial;
    if (std::ranges::count(trial.methods, method) == 0) trial.methods.push_back(method);
  }
  if (arguments.closes_loop && (trial.methods.size() > 1 || trial.methods.front() == Steering::kOrca))
    throw InputError("--closed-loop takes one method: sarl or social");
  const Policy policy = arguments.policy ? ReadPolicy(*arguments.policy) : BuiltInPolicy();
  ProgressBar bar("navigating");
  const Progress show = [&](double done) { bar.Show(done); };
  return arguments.closes_loop ? EvaluateClosedLoop(trial, policy, config.perception, show)
                               : EvaluateCrossings(trial, policy, show);
}

struct TrainPilotArguments {
  std::filesystem::path output;
  PolicyTraining training;
};

}  // namespace

void AddEvalNavigationCommand(CLI::App& eval) {
  const auto arguments = std::make_shared<EvalNavigationArguments>();
  CLI::App& command =
      *eval.add_subcommand("navigation", "How the pilot's policy gets through simulated crowds");
  command.add_option("--methods", arguments->methods, "Any of orca, sarl and social, as in orca,sarl")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("NAME,NAME,...=sarl")
      ->check(CLI::IsMember({"orca", "sarl", "social"}).description(""));
  AddNumberOption(command, "--people", arguments->trial.crossing.people, "How many cross", 0, 200);
  AddNumberOption(command, "--cases", arguments->cases, "How many; otherwise 500, or 100 of the closed loop",
                  1, 100'000);
  AddSeedOption(command, arguments->trial.seed, "Of the first case");
  CLI::Option* square =
      command.add_flag("--square", arguments->is_square, "People cross a square, not a circle");
  CLI::Option* visible =
      command.add_flag("--visible", arguments->trial.crossing.is_robot_visible, "They avoid the robot too");
  command
      .add_flag("--closed-loop", arguments->closes_loop,
                "Drives by a simulated lidar and the whole pipeline instead")
      ->excludes(square, visible);
  command.add_option("--policy", arguments->policy, "In place of the built-in one")->type_name("FILE");
  arguments->report.AddTo(command);
  command.callback([arguments] {
    arguments->report.Deliver([&](const Config& config) { return ScoreNavigation(*arguments, config); });
  });
}

void AddTrainPilotCommand(CLI::App& train) {
  const auto arguments = std::make_shared<TrainPilotArguments>();
  CLI::App& command = AddTrainSubcommand(
      train, "pilot", "Trains the pilot's policy instead, in simulated crowds", arguments->output);
  AddSeedOption(command, arguments->training.seed, "Decides the crossings and the learning");
  AddNumberOption(command, "--episodes", arguments->training.episodes, "How many crossings to learn from", 10,
                  1'000'000);
  command.callback([arguments] {
    DraftFile draft(arguments->output);
    ProgressBar bar("training");
    WriteResult(draft,
                SerialisePolicy(TrainPolicy(arguments->training, [&](double done) { bar.Show(done); })));
  });
}

}  // namespace lookout
