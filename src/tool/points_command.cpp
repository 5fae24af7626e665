#include "tool/commands.hpp"

void lookout::AddPointsCommand(CLI::App& /*app*/) {}
