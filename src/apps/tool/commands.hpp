#pragma once

#include <CLI/CLI.hpp>

namespace lookout {

// Each adds one subcommand, whose callback does the work and throws if it fails.
void AddReplayCommand(CLI::App& app);
void AddPointsCommand(CLI::App& app);
void AddEchoCommand(CLI::App& app);
void AddConfirmCommand(CLI::App& app);
void AddKeysCommand(CLI::App& app);
void AddViewCommand(CLI::App& app);
void AddCheckCommand(CLI::App& app);
void AddSendCommand(CLI::App& app);
void AddRecordCommand(CLI::App& app);
void AddSimCommand(CLI::App& app);
void AddTrainCommand(CLI::App& app);
void AddModelCommand(CLI::App& app);
void AddEvalCommand(CLI::App& app);
void AddEvalLearningCommand(CLI::App& eval);
void AddEvalSmokeCommand(CLI::App& eval);
void AddEvalPredictionCommand(CLI::App& eval);
void AddEvalNavigationCommand(CLI::App& eval);
void AddEvalZonesCommand(CLI::App& eval);
void AddHeatMapCommand(CLI::App& app);
void AddBenchCommand(CLI::App& app);

}  // namespace lookout
