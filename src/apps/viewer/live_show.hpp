#pragma once

#include <optional>
#include <string>

#include "apps/viewer/board.hpp"
#include "lookout/client/client.hpp"

namespace lookout {

// Shows a running daemon, whenever there is one, until the board is closed. The tracks are the daemon's; the
// points are made here, of its packets, and only while a page is open. Throws InputError.
void ShowDaemon(const std::string& endpoint, const std::optional<ClientKeys>& keys, Board& board);

}  // namespace lookout
