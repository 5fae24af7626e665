#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string>

#include "apps/tool/commands.hpp"
#include "apps/tool/model_description.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/playback.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/standard_output.hpp"
#include "core/base/input_error.hpp"
#include "core/base/model_bytes.hpp"
#include "io/config/config_arguments.hpp"
#include "io/host/read_file.hpp"
#include "io/store/state_folder.hpp"

namespace lookout {
namespace {

bool IsAbsent(const StateFolder& folder) {
  std::error_code left_to_the_reader;
  return !exists(folder.path(), left_to_the_reader) && !left_to_the_reader;
}

struct ModelArguments {
  ConfigArguments config;
  std::string file;
  bool json = false;
  bool blank = false;

  [[nodiscard]] StateFolder Folder() const {
    const Config loaded = config.LoadAsDaemon();
    // `sudo lookout model` means the installed service, to which systemd names its folder.
    StateFolder service("/var/lib/lookout");
    if (!loaded.names_state_dir && geteuid() == 0 && !IsAbsent(service)) return service;

    const std::filesystem::path& path = loaded.state_dir;
    if (path.empty()) throw InputError("there is no state folder: name one, as in --set state_dir=FOLDER");
    return StateFolder(path);
  }

  // A mistyped name must not pass for the daemon's folder.
  [[nodiscard]] StateFolder ExistingFolder() const {
    StateFolder folder = Folder();
    if (IsAbsent(folder)) {
      throw InputError(folder.path().string() + " does not exist: give the daemon's --config or state_dir");
    }
    return folder;
  }

  // For the commands that may prepare a folder before the daemon's first start.
  [[nodiscard]] StateFolder FolderOrNewOne() const {
    StateFolder folder = Folder();
    if (IsAbsent(folder)) {
      const FolderEdit making(folder);
      PrintWarnings(
          {fmt::format("made a new folder, {}, which no running daemon uses; to reach one, give its "
                       "--config or state_dir",
                       folder.path().string())});
    }
    return folder;
  }
};

// So that a command acts on the model that a running daemon uses, and loses nothing of it.
StateFolder UpToDate(StateFolder folder) {
  if (folder.IsClaimedByDaemon() && !folder.AskToSave())
    PrintWarnings({"the Lookout that has this folder did not save; what it has learned lately is left out"});
  return folder;
}

StoredLearnedState ReadAndWarn(const StateFolder& folder) {
  StoredLearnedState stored = folder.Read();
  PrintWarnings(stored.refusals);
  return stored;
}

void TellModelInUse(const StateFolder& folder) {
  WriteOutput(fmt::format("The model in {} is now {}.\n", folder.path().string(),
                          folder.Read().Status().model.Text()));
}

void ShowModel(const ModelArguments& arguments) {
  const StateFolder folder = arguments.Folder();
  const StoredLearnedState stored = ReadAndWarn(folder);
  WriteOutput(arguments.json ? DescribeAsJson(folder, stored) : DescribeInWords(folder, stored));
}

void FreezeModel(const ModelArguments& arguments) {
  const StateFolder folder = arguments.FolderOrNewOne();
  FolderEdit(folder).SetFrozen(true);
  WriteOutput(fmt::format("Learning in {} is frozen at model {}.\n", folder.path().string(),
                          ReadAndWarn(UpToDate(folder)).Status().model.Text()));
}

void ThawModel(const ModelArguments& arguments) {
  const StateFolder folder = arguments.ExistingFolder();
  FolderEdit(folder).SetFrozen(false);
  WriteOutput(fmt::format("Learning in {} is not frozen.\n", folder.path().string()));
}

void RollBackModel(const ModelArguments& arguments) {
  const StateFolder folder = UpToDate(arguments.ExistingFolder());
  const FolderEdit edit(folder);
  const StoredLearnedState stored = ReadAndWarn(folder);
  if (!stored.damaged.empty()) {
    edit.SetAside(stored.damaged);  // That is the step back: a daemon may have loaded it while it was whole.
  } else if (stored.generation != 0) {
    edit.RollBack(stored.generation);
    edit.SetAside(ReadAndWarn(folder).damaged);  // Passed over now, so no step of the next rollback.
  } else {
    throw InputError(folder.path().string() + " holds no model to roll back");
  }
  TellModelInUse(folder);
}

void ResetModel(const ModelArguments& arguments) {
  const StateFolder folder = UpToDate(arguments.FolderOrNewOne());
  const FolderEdit edit(folder);
  if (const StoredLearnedState stored = ReadAndWarn(folder); stored.learned_state.model) {
    const auto copy = folder.path() / fmt::format("before-reset-{:06}.learned", stored.generation);
    WriteDurably(copy, SerialiseLearnedState(stored.learned_state));
    WriteOutput(fmt::format("What was learned is kept in {}.\n", copy.string()));
  }
  edit.Append(SerialiseLearnedState({arguments.blank ? BlankModel() : nullptr}));
  TellModelInUse(folder);
}

// The file may be the last good copy of what the folder has lost.
void RefuseLossyExport(const StateFolder& folder, const StoredLearnedState& stored, const std::string& file) {
  if (!stored.learned_state.model)
    throw InputError(folder.path().string() + " has no learned model to export, so nothing is written");
  const bool has_lost_a_later_one = std::ranges::any_of(folder.List(), [&](const Generation& generation) {
    return generation.number > stored.generation && generation.standing == Generation::Standing::kDamaged;
  });
  if ((has_lost_a_later_one || !stored.refusals.empty()) && std::filesystem::is_regular_file(file) &&
      !std::filesystem::is_empty(file)) {
    throw InputError(
        fmt::format("{} is left as it is: it may hold a later generation, which {} cannot give. "
                    "To export model {}, name a new file",
                    file, folder.path().string(), stored.Status().model.Text()));
  }
}

void ExportModel(const ModelArguments& arguments) {
  DraftFile draft(arguments.file);
  const StateFolder folder = UpToDate(arguments.ExistingFolder());
  const StoredLearnedState stored = ReadAndWarn(folder);
  RefuseLossyExport(folder, stored, arguments.file);
  WriteResult(draft, SerialiseLearnedState(stored.learned_state));
  fmt::print(stderr, "Exported model {}.\n",
             stored.Status().model.Text());  // The file may be standard output.
}

void ImportModel(const ModelArguments& arguments) {
  const std::string bytes = ReadFile(arguments.file, kMaxModelFileBytes);
  LearnedState learned_state;
  try {
    learned_state = ParseLearnedState(std::as_bytes(std::span(bytes)));
  } catch (const InputError& refusal) {
    throw InputError(fmt::format("{}: {}", arguments.file, refusal.what()));
  }
  const StateFolder folder = UpToDate(arguments.FolderOrNewOne());
  FolderEdit(folder).Append(SerialiseLearnedState(learned_state));
  TellModelInUse(folder);
}

}  // namespace

void AddModelCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ModelArguments>();
  CLI::App& model = *app.add_subcommand("model", "Manages what was learned, also while the daemon runs");
  RequireSubcommand(model);
  model.footer(
      "Give each the daemon's --config or state_dir, or use sudo for the installed service.\n\n"
      "Example: lookout model export site.learned --set state_dir=/var/lib/lookout");
  const auto add = [&](const char* name, const char* purpose, void (*run)(const ModelArguments&)) {
    CLI::App* const command = model.add_subcommand(name, purpose);
    arguments->config.AddTo(*command);
    return command->callback([arguments, run] {
      run(*arguments);
      FlushOutput();
    });
  };
  add("show", "Describes the stored model and its generations", ShowModel)
      ->add_flag("--json", arguments->json, "Prints one JSON object");
  add("freeze", "Stops learning, also after a restart; the model stays in use", FreezeModel);
  add("thaw", "Lets learning go on", ThawModel);
  add("rollback", "Goes back one generation", RollBackModel);
  add("reset", "Goes back to the built-in model, and keeps a copy of what was learned", ResetModel)
      ->add_flag("--blank", arguments->blank, "Learns from no model: every kind is unknown at first");
  add("export", "Writes the model and its samples to a file", ExportModel)
      ->add_option("FILE", arguments->file, "Where to write it")
      ->type_name("FILE")
      ->required();
  add("import", "Puts a model to use as a new generation", ImportModel)
      ->add_option("FILE", arguments->file, "From `lookout model export` or `lookout train`")
      ->type_name("FILE")
      ->required();
}

}  // namespace lookout
