#include "tool/commands.hpp"

void lookout::AddBenchCommand(CLI::App& /*app*/) {}
