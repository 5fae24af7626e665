#include <fmt/core.h>

#include <memory>
#include <set>

#include "apps/tool/commands.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/report_arguments.hpp"
#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"
#include "lab/evaluation/evaluate_smoke.hpp"
#include "lab/simulation/scene_file.hpp"
#include "lab/training/smoke_scene.hpp"

namespace lookout {
namespace {

struct EvalSmokeArguments {
  ReportArguments report;
  RunArguments runs{.seeds = {}, .seconds = kSmokeSceneS};
  std::optional<std::string> input;
  std::optional<std::string> model;
};

std::shared_ptr<const SmokeModel> ChosenSmokeModel(const EvalSmokeArguments& arguments) {
  if (!arguments.model) return BuiltInSmokeModel();
  const std::string bytes = ReadFile(*arguments.model, 1 << 20);
  return ParseSmokeModel(std::as_bytes(std::span(bytes)));
}

Report ScoreSimulatedSmoke(const EvalSmokeArguments& arguments, const Config& config) {
  constexpr std::uint64_t kDefaultSceneCount = 20;
  const auto model = ChosenSmokeModel(arguments);
  const std::optional<Scene> own =
      arguments.input ? std::optional(LoadScene(*arguments.input)) : std::nullopt;
  std::set<std::uint64_t> seeds(arguments.runs.seeds.begin(), arguments.runs.seeds.end());
  if (seeds.empty() && own) seeds.insert(own->seed);
  if (seeds.empty()) {
    for (std::uint64_t seed = 1; seed <= kDefaultSceneCount; ++seed) seeds.insert(seed);
  }
  ProgressBar progress("scoring");
  std::map<std::uint64_t, SmokeRun> runs;
  for (const std::uint64_t seed : seeds) {
    Scene scene = own ? *own : RandomSmokeScene(seed);
    if (own) scene.seed = seed;
    runs[seed] = RunSmokeScene(scene, arguments.runs.Length(), config.perception, model);
    progress.Show(static_cast<double>(runs.size()) / static_cast<double>(seeds.size()));
  }
  Report report = SmokeReport(runs);
  report.title += fmt::format(": {} (simulated)", arguments.input.value_or("random scenes"));
  return report;
}

Report ScoreSmoke(const EvalSmokeArguments& arguments, const Config& config) {
  if (!arguments.input || !std::filesystem::is_directory(*arguments.input))
    return ScoreSimulatedSmoke(arguments, config);
  if (!arguments.runs.seeds.empty() || arguments.model)
    throw InputError("--seeds and --model are for simulations");
  ProgressBar progress("scoring");
  Report report = SmokeReport(
      RunAirborneLabels(*arguments.input, config.perception, [&](double done) { progress.Show(done); }));
  report.title += ": " + *arguments.input;
  return report;
}

}  // namespace

void AddEvalSmokeCommand(CLI::App& eval) {
  const auto arguments = std::make_shared<EvalSmokeArguments>();
  CLI::App& command =
      *eval.add_subcommand("smoke", "Smoke alarms for each scan, and airborne returns point by point");
  command
      .add_option("INPUT", arguments->input,
                  "A folder of labelled scans or a scene file; without it, random scenes")
      ->type_name("PATH");
  arguments->runs.AddTo(command);
  command.add_option("--model", arguments->model, "A smoke model in place of the built-in one")
      ->type_name("FILE");
  arguments->report.AddTo(command);
  command.callback([arguments] {
    arguments->report.Deliver([&](const Config& config) { return ScoreSmoke(*arguments, config); });
  });
}

}  // namespace lookout
