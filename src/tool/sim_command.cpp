#include "tool/commands.hpp"

void lookout::AddSimCommand(CLI::App& /*app*/) {}
