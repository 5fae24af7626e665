#include "tool/commands.hpp"

void lookout::AddTrainCommand(CLI::App& /*app*/) {}
