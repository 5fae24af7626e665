#include "tool/commands.hpp"

void lookout::AddSendCommand(CLI::App& /*app*/) {}
