#pragma once

#include <string>
#include <string_view>
#include <zmq.hpp>

namespace lookout {

// Returns the endpoint with the port that was chosen, if 0 was asked for. Throws InputError, saying "cannot
// `purpose` on ...", if it is in use or cannot be bound.
std::string Bind(zmq::socket_t& socket, const std::string& endpoint, std::string_view purpose);

}  // namespace lookout
