#include <CLI/CLI.hpp>

#include "apps/tool/commands.hpp"
#include "io/host/run_program.hpp"

int main(int argc, char** argv) {
  return lookout::RunProgram("replay_only", "Replays as lookout does.", argc, argv,
                             lookout::AddReplayCommand);
}
