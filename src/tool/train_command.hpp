#pragma once

#include <CLI/CLI.hpp>
#include <span>

#include "capture/draft_file.hpp"

// What the kinds of `train` share.
namespace lookout {

void AddTrainSmokeCommand(CLI::App& train);
void AddTrainPredictionCommand(CLI::App& train);
void AddTrainPilotCommand(CLI::App& train);

// It takes none of the classifier's options.
CLI::App& AddTrainSubcommand(CLI::App& train, const char* name, const char* purpose,
                             std::filesystem::path& output);

CLI::Option* AddSeedOption(CLI::App& command, std::uint64_t& seed);

void WriteModel(DraftFile& draft, std::span<const std::byte> bytes);

}  // namespace lookout
