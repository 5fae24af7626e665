#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>

// What the kinds of `train` share.
namespace lookout {

void AddTrainSmokeCommand(CLI::App& train);
void AddTrainPredictionCommand(CLI::App& train);
void AddTrainPilotCommand(CLI::App& train);

// It takes none of the classifier's options.
CLI::App& AddTrainSubcommand(CLI::App& train, const char* name, const char* purpose,
                             std::filesystem::path& output);

}  // namespace lookout
