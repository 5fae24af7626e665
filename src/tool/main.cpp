#include <CLI/CLI.hpp>

#include "base/run_program.hpp"
#include "tool/commands.hpp"
#include "tool/options.hpp"

int main(int argc, char** argv) {
  using namespace lookout;
  return RunProgram("lookout", "Replays, inspects and simulates what the Lookout daemon sees.", argc, argv,
                    [](CLI::App& app) {
                      RequireSubcommand(app);
                      AddReplayCommand(app);
                      AddPointsCommand(app);
                      AddHeatMapCommand(app);
                      AddEchoCommand(app);
                      AddViewCommand(app);
                      AddCheckCommand(app);
                      AddKeysCommand(app);
                      AddSendCommand(app);
                      AddRecordCommand(app);
                      AddSimCommand(app);
                      AddTrainCommand(app);
                      AddModelCommand(app);
                      AddEvalCommand(app);
                      AddBenchCommand(app);
                    });
}
