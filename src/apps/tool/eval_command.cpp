#include <fmt/core.h>

#include <memory>
#include <set>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/report_arguments.hpp"
#include "core/base/input_error.hpp"
#include "lab/evaluation/crowd.hpp"
#include "lab/evaluation/evaluations.hpp"
#include "lab/simulation/scene_file.hpp"

namespace lookout {
namespace {

struct EvalArguments {
  ReportArguments report;

  std::string input;
  std::optional<ClassSet> classes;
  float range_m = Scope().range_m;
  std::optional<int> least_points;
  int every = 1;

  std::optional<int> crowd;
  RunArguments runs;

  std::string detections;
  std::vector<std::string> sequences;

  [[nodiscard]] bool IsSimulated() const { return crowd || !std::filesystem::is_directory(input); }

  // A simulated sensor is sparse, and its truth is exact however little is seen.
  [[nodiscard]] Scope ToScope() const {
    constexpr int kLeastSimulatedPoints = 5;
    Scope scope{.range_m = range_m};
    if (least_points || IsSimulated()) scope.least_points = least_points.value_or(kLeastSimulatedPoints);
    return scope;
  }
};

void PlaySimulation(const EvalArguments& arguments, const Config& config, const FrameUser& use) {
  const Duration length = arguments.runs.Length();
  Scene scene = arguments.crowd ? Scene{} : LoadScene(arguments.input);
  std::set<std::uint64_t> seeds(arguments.runs.seeds.begin(), arguments.runs.seeds.end());
  if (seeds.empty()) seeds.insert(scene.seed);
  for (const std::uint64_t seed : seeds) {
    scene.seed = seed;
    if (arguments.crowd) scene = CrowdScene(*arguments.crowd, length, seed);
    PlayScene(scene, length, config.perception, arguments.ToScope(), use);
  }
}

enum class Labels : std::uint8_t { kOfPoints, kBoxes };

FrameSource FramesOf(const EvalArguments& arguments, const Config& config, Labels labels) {
  if (arguments.input.empty() && !arguments.crowd) {
    throw InputError("name a folder of labelled scans or a scene file, or give --crowd");
  }
  if (!arguments.IsSimulated() && !arguments.runs.seeds.empty())
    throw InputError("--seeds is for a scene or --crowd");
  return [&arguments, &config, labels](const FrameUser& use) {
    ProgressBar progress("scoring");
    const FrameUser use_some = [&, count = 0](const Frame& frame) mutable {
      progress.Show(frame.fraction_done);
      if (count++ % arguments.every == 0) use(frame);
    };
    if (arguments.IsSimulated()) {
      PlaySimulation(arguments, config, use_some);
    } else if (labels == Labels::kBoxes) {
      PlayLabelledBoxes(arguments.input, arguments.classes, config, arguments.ToScope(), use_some);
    } else {
      PlayPointLabels(arguments.input, arguments.classes.value_or(ClassSet::kSemanticKitti),
                      config.perception.lidars.front().segmenter.mount, use_some);
    }
  };
}

using Evaluation = Report (*)(const EvalArguments&, const Config&);

void RunEval(const EvalArguments& arguments, Evaluation evaluate) {
  arguments.report.Deliver([&](const Config& config) {
    Report report = evaluate(arguments, config);
    report.title +=
        ": " + (arguments.crowd ? fmt::format("a crowd of {}", *arguments.crowd) : arguments.input);
    if (arguments.IsSimulated()) report.title += " (simulated)";
    return report;
  });
}

void AddSceneOptions(CLI::App& command, EvalArguments& arguments) {
  auto* const input =
      command.add_option("INPUT", arguments.input, "A folder of labelled scans, or a scene file")
          ->type_name("PATH");
  AddNumberOption(command, "--crowd", arguments.crowd,
                  "Simulates this many people around a VLP-16, in place of INPUT", 1, 500)
      ->excludes(input);
  arguments.runs.AddTo(command);
}

void AddScopeOptions(CLI::App& command, EvalArguments& arguments) {
  AddNumberOption(command, "--range", arguments.range_m, "Scores what is within this many metres", 1.0,
                  1000.0);
  AddNumberOption(command, "--min-points", arguments.least_points,
                  "Scores what has this many returns: 20, or 5 if simulated", 0, 1'000'000);
}

void AddPointOptions(CLI::App& command, EvalArguments& arguments) {
  AddClassesOption(command, arguments.classes);
  AddNumberOption(command, "--every", arguments.every, "Scores only every Nth scan", 1, 1'000'000);
}

void AddDetectionOptions(CLI::App& command, EvalArguments& arguments) {
  command.add_option("SET", arguments.input, "KITTI's tracking set: label_02, calib and oxts")
      ->type_name("FOLDER")
      ->required();
  command
      .add_option("DETECTIONS", arguments.detections,
                  "A folder with a file for each sequence, or for each type such a folder")
      ->type_name("FOLDER")
      ->required();
  command.add_option("--sequences", arguments.sequences, "Only these, as in 0001,0006")
      ->option_text("NAME,NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

}  // namespace

void AddEvalCommand(CLI::App& app) {
  CLI::App& eval = *app.add_subcommand("eval", "Scores the pipeline against labelled data or a simulation");
  RequireSubcommand(eval);
  const auto add = [&](const char* name, const char* purpose,
                       std::initializer_list<void (*)(CLI::App&, EvalArguments&)> option_groups,
                       Evaluation evaluate) {
    const auto arguments = std::make_shared<EvalArguments>();
    CLI::App& command = *eval.add_subcommand(name, purpose);
    for (const auto add_options : option_groups) add_options(command, *arguments);
    arguments->report.AddTo(command);
    command.callback([arguments, evaluate] { RunEval(*arguments, evaluate); });
  };
  add("ground", "Precision and recall of the ground's points", {AddSceneOptions, AddPointOptions},
      [](const EvalArguments& arguments, const Config& config) {
        return EvaluateGround(FramesOf(arguments, config, Labels::kOfPoints),
                              config.perception.lidars.front().segmenter);
      });
  add("clustering", "Mean 3D IoU and time of Lookout's clusters and of five published methods",
      {AddSceneOptions, AddScopeOptions, AddPointOptions},
      [](const EvalArguments& arguments, const Config& config) {
        return EvaluateClustering(FramesOf(arguments, config, Labels::kBoxes),
                                  config.perception.lidars.front().segmenter);
      });
  add("objects", "Confusion matrix, F1 and average precision of the tracks' kinds",
      {AddSceneOptions, AddScopeOptions}, [](const EvalArguments& arguments, const Config& config) {
        return EvaluateObjects(FramesOf(arguments, config, Labels::kBoxes), arguments.ToScope());
      });
  add("tracking", "CLEAR-MOT, IDF1, HOTA and velocity error", {AddSceneOptions, AddScopeOptions},
      [](const EvalArguments& arguments, const Config& config) {
        return EvaluateTracking(FramesOf(arguments, config, Labels::kBoxes), arguments.ToScope());
      });
  add("detections", "The tracker alone on a detector's boxes, under AB3DMOT's rules", {AddDetectionOptions},
      [](const EvalArguments& arguments, const Config& config) {
        return EvaluateDetections(arguments.input, arguments.detections, arguments.sequences,
                                  config.perception.association);
      });
  AddEvalSmokeCommand(eval);
  AddEvalLearningCommand(eval);
  AddEvalPredictionCommand(eval);
  AddEvalNavigationCommand(eval);
  AddEvalZonesCommand(eval);
}

}  // namespace lookout
