#include <CLI/CLI.hpp>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "io/host/run_program.hpp"

int main(int argc, char** argv) {
  using namespace lookout;
  return RunProgram("lookout", "Replays, inspects and simulates what the Lookout daemon sees.", argc, argv,
                    [](CLI::App& app) {
                      RequireSubcommand(app);
                      AddReplayCommand(app);
                      AddPointsCommand(app);
                      AddHeatMapCommand(app);
                      AddEchoCommand(app);
                      AddConfirmCommand(app);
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
