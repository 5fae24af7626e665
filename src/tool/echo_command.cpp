#include "tool/commands.hpp"

void lookout::AddEchoCommand(CLI::App& /*app*/) {}
