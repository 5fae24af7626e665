#include <fmt/core.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <memory>
#include <numeric>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/report_arguments.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "lab/proving/proving_ground.hpp"

namespace lookout {
namespace {

struct EvalZonesArguments {
  ReportArguments report;
  ProvingTrial trial;
  std::optional<std::uint32_t> runs;
  std::vector<std::string> methods{kGuardNames.begin(), kGuardNames.end()};
  double loss_percent = 0;
};

std::string ShellWord(const std::string& text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./=").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  return is_plain ? text : fmt::format("'{}'", boost::algorithm::replace_all_copy(text, "'", "'\\''"));
}

// With the options that decide what a seed draws.
std::string RepeatingCommand(const CLI::App& command) {
  std::string words = "lookout eval zones";
  for (const char* name : {"--site", "--sensor", "--packet-loss", "--seconds", "--config", "--set"}) {
    for (const std::string& value : command.get_option(name)->results())
      words += fmt::format(" {} {}", name, ShellWord(value));
  }
  for (const std::string flag : {"--clear-air", "--no-hazards"}) {
    if (command.count(flag) > 0) words += " " + flag;
  }
  return words;
}

Report ScoreZones(const EvalZonesArguments& arguments, const CLI::App& command, const Config& config) {
  constexpr std::uint32_t kUsualRuns = 8;
  ProvingTrial trial = arguments.trial;
  if (arguments.runs && trial.seeds.size() > 1)
    throw InputError("--runs counts on from one seed, so give --seeds only one");
  if (arguments.runs || trial.seeds.empty()) {
    const std::uint32_t first = trial.seeds.empty() ? 1 : trial.seeds.front();
    trial.seeds.resize(arguments.runs.value_or(kUsualRuns));
    std::iota(trial.seeds.begin(), trial.seeds.end(), first);
  }
  if (trial.recording && (trial.seeds.size() > 1 || !HasExtension(*trial.recording, {".mcap"})))
    throw InputError("--record takes a file that ends in .mcap, and one seed");
  trial.methods.clear();
  for (const std::string& name : arguments.methods) {
    const auto method = static_cast<GuardMethod>(std::ranges::find(kGuardNames, name) - kGuardNames.begin());
    if (std::ranges::count(trial.methods, method) == 0) trial.methods.push_back(method);
  }
  trial.course.packet_loss = arguments.loss_percent / 100;
  trial.command = RepeatingCommand(command);
  ProgressBar bar("driving");
  return EvaluateZones(trial, config, [&](double done) { bar.Show(done); });
}

}  // namespace

void AddEvalZonesCommand(CLI::App& eval) {
  const auto arguments = std::make_shared<EvalZonesArguments>();
  CourseOptions& course = arguments->trial.course;
  CLI::App& command =
      *eval.add_subcommand("zones", "False clears and false stops of a vehicle at simulated sites");
  AddSeedOption(command, arguments->trial.seeds,
                "Each draws a site, a vehicle and its traffic; otherwise 1 to 8", "--seeds")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("N,N,...");
  AddNumberOption(command, "--runs", arguments->runs, "So many seeds in a row, from the one given", 1,
                  100'000);
  AddNumberOption(command, "--seconds", course.seconds, "How long each run is at most", 1.0, 3600.0);
  command
      .add_option("--methods", arguments->methods,
                  "Any of lookout and the baselines, polygon and voxels; the first is shown in detail")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("NAME,NAME,...")
      ->check(CLI::IsMember(arguments->methods).description(""));
  std::map<std::string, SiteKind> sites;
  for (const std::string_view name : kSiteNames) sites.emplace(name, static_cast<SiteKind>(sites.size()));
  AddChoiceOption(command, "--site", course.site, "Only this kind of site", sites);
  std::map<std::string, std::string> sensors;
  for (const std::string_view name : CourseModelNames()) sensors.emplace(name, name);
  AddChoiceOption(command, "--sensor", course.sensor, "Only this lidar", sensors)->type_name("MODEL");
  command.add_flag("--clear-air", course.has_clear_air, "No weather, and no dirt on the window");
  command.add_flag("!--no-hazards", course.has_hazards,
                   "Only ordinary traffic: nothing is set down in the way");
  AddNumberOption(command, "--packet-loss", arguments->loss_percent, "The per cent of packets that are lost",
                  0.0, 100.0);
  command.add_option("--record", arguments->trial.recording, "Writes the first method's run as a recording")
      ->type_name("FILE");
  arguments->report.AddTo(command);
  command.footer(
      "With --config it drives your own lidars, mounts, body and first zone.\n\n"
      "Example: lookout eval zones --config robot.yaml --site warehouse --html zones.html");
  command.callback([arguments, &command] {
    arguments->report.Deliver([&](const Config& config) { return ScoreZones(*arguments, command, config); });
  });
}

}  // namespace lookout
