#pragma once

#include <CLI/CLI.hpp>
#include <span>

#include "capture/draft_file.hpp"

// What the kinds of `train` share.
namespace lookout {

void AddTrainSmokeCommand(CLI::App& train);

CLI::Option* AddSeedOption(CLI::App& command, std::uint64_t& seed);

void WriteModel(DraftFile& draft, std::span<const std::byte> bytes);

}  // namespace lookout
