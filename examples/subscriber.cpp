// Follows Lookout as a controller should: only the newest snapshot counts, and silence is not "clear".
// It needs nothing of Lookout's but snapshot.proto.
//
//   build/examples/example_subscriber [ENDPOINT]

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <zmq.hpp>

#include "lookout/v1/snapshot.pb.h"

namespace {

namespace v1 = lookout::v1;

constexpr int kIdlePatienceMs = 500;
constexpr int kHeartbeatMs = 1000;

// To its centre. To keep clear of something large, use its footprint.
float Range(const v1::Track& track) { return std::hypot(track.position().x(), track.position().y()); }

std::string Describe(const v1::Snapshot& snapshot) {
  const v1::Status status = snapshot.health().status();
  if (status != v1::STATUS_OK) return "stop: " + v1::Status_Name(status);
  if (snapshot.tracks().empty()) return "clear";
  const v1::Track& nearest = *std::ranges::min_element(snapshot.tracks(), {}, Range);
  return "nearest: " + v1::Kind_Name(nearest.kind()) + " at " +
         std::to_string(std::lround(Range(nearest) * 100)) + " cm";
}

[[noreturn]] void Follow(const char* endpoint) {
  zmq::context_t context;
  zmq::socket_t socket(context, zmq::socket_type::sub);
  socket.set(zmq::sockopt::conflate, true);               // Keep only the newest. Must come before connect.
  socket.set(zmq::sockopt::heartbeat_ivl, kHeartbeatMs);  // Reconnect if the daemon's computer loses power.
  socket.set(zmq::sockopt::rcvtimeo, kIdlePatienceMs);
  socket.set(zmq::sockopt::subscribe, "");
  socket.connect(endpoint);

  zmq::message_t message;
  v1::Snapshot snapshot;
  for (;;) {
    const bool heard = socket.recv(message) && snapshot.ParseFromArray(message.data(), message.size());
    std::cout << (heard ? Describe(snapshot) : "stop: silence") << '\n' << std::flush;
    // If this snapshot runs out before the next one comes, the daemon is silent.
    const int valid_for_ms = heard ? static_cast<int>(snapshot.valid_for_ms()) : 0;
    socket.set(zmq::sockopt::rcvtimeo, valid_for_ms > 0 ? valid_for_ms : kIdlePatienceMs);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    Follow(argc > 1 ? argv[1] : "tcp://127.0.0.1:7400");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
