#include <future>
#include <memory>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/report_arguments.hpp"
#include "lab/training/evaluate_learning.hpp"
#include "lab/training/site_scene.hpp"

namespace lookout {
namespace {

struct EvalLearningArguments {
  ReportArguments report;
  int minutes = 10;
  int teacher_hours = 1;
  std::uint32_t seed = 1;
};

Report ScoreLearning(const EvalLearningArguments& arguments, const Config& config) {
  const Duration length = std::chrono::minutes(arguments.minutes);
  const Duration exam_length = length / 10;
  const auto live = [&](SiteStyle style, const std::function<void()>& progress) {
    const std::uint64_t seed = 2 * std::uint64_t{arguments.seed};
    return SitePair{LiveThrough(SiteScene(style, seed), length, config.perception, progress),
                    LiveThrough(SiteScene(style, seed + 1), exam_length, config.perception, progress)};
  };
  LearningTrial trial;
  trial.method = config.learning.method;
  trial.with_teacher = std::max<Duration>(length, std::chrono::hours(arguments.teacher_hours));
  {
    auto plant = std::async(std::launch::async, live, SiteStyle::kPlant, [] {});
    ProgressBar bar("simulating");
    double seconds = 0;
    trial.hall = live(SiteStyle::kHall, [&] { bar.Show(++seconds / Seconds(length + exam_length)); });
    trial.plant = plant.get();
  }
  ProgressBar bar("learning");
  return EvaluateLearning(trial, [&](double done) { bar.Show(done); });
}

}  // namespace

void AddEvalLearningCommand(CLI::App& eval) {
  const auto arguments = std::make_shared<EvalLearningArguments>();
  CLI::App& command =
      *eval.add_subcommand("learning", "What online learning gains and forgets at two simulated sites");
  AddNumberOption(command, "--minutes", arguments->minutes, "How long a visit to a site is", 1, 30);
  AddNumberOption(command, "--teacher-hours", arguments->teacher_hours,
                  "How long the careless teacher is heard; one visit at least", 0, 240);
  AddSeedOption(command, arguments->seed, "Decides the layouts and the people");
  arguments->report.AddTo(command);
  command.callback([arguments] {
    arguments->report.Deliver([&](const Config& config) { return ScoreLearning(*arguments, config); });
  });
}

}  // namespace lookout
