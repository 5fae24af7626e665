#include <CLI/CLI.hpp>

#include "base/run_program.hpp"
#include "tool/commands.hpp"

int main(int argc, char** argv) {
  return lookout::RunProgram("replay_only", "Replays as lookout does.", argc, argv,
                             lookout::AddReplayCommand);
}
