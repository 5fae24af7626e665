#include "tool/commands.hpp"

void lookout::AddReplayCommand(CLI::App& /*app*/) {}
