#include <sys/socket.h>

#include <vector>

#include "faults/fault_case.hpp"

namespace lookout {
namespace {

// A subscriber besides the rig's own.
class Listener {
 public:
  enum class Keeps : std::uint8_t { kNewest, kLittle };

  Listener(zmq::context_t& context, const std::string& endpoint, Keeps keeps = Keeps::kNewest)
      : socket_(context, zmq::socket_type::sub) {
    socket_.set(zmq::sockopt::conflate, keeps == Keeps::kNewest);
    if (keeps == Keeps::kLittle) {
      socket_.set(zmq::sockopt::rcvhwm, 1);
      socket_.set(zmq::sockopt::rcvbuf, 4096);
    }
    socket_.set(zmq::sockopt::linger, 0);
    socket_.set(zmq::sockopt::rcvtimeo, 60'000);
    socket_.set(zmq::sockopt::subscribe, "");
    socket_.connect(endpoint);
  }

  v1::Snapshot Read() {
    v1::Snapshot snapshot;
    if (!socket_.recv(message_) ||
        !snapshot.ParseFromArray(message_.data(), static_cast<int>(message_.size())))
      throw std::runtime_error("a subscriber gets no snapshot");
    return snapshot;
  }

  // Its connection will be reset, as that of a process that is killed.
  void Doom() {
    Read();
    const linger reset{.l_onoff = 1, .l_linger = 0};
    ASSERT_EQ(setsockopt(message_.get(ZMQ_SRCFD), SOL_SOCKET, SO_LINGER, &reset, sizeof reset), 0);
  }

 private:
  zmq::socket_t socket_;
  zmq::message_t message_;
};

std::size_t OpenFilesOf(const RunningProgram& program) {
  const std::filesystem::directory_iterator files("/proc/" + std::to_string(program.pid()) + "/fd");
  return std::distance(begin(files), end(files));
}

TEST(Subscribers, OneThatNeverReadsHarmsNobodyAndASlowOneGetsTheNewest) {
  FaultCase rig({.settings = {"publish.rate_hz=200"}});
  zmq::context_t context;
  Listener stalled(context, rig.endpoint, Listener::Keeps::kLittle);
  Listener slow(context, rig.endpoint);
  stalled.Read();
  slow.Read();
  rig.Await("the slow one to skip to the present", [&](const v1::Snapshot&) {
    const std::uint64_t lately = rig.Watch(800ms).sequence();
    rig.Watch(200ms);
    return slow.Read().sequence() >= lately;
  });
  rig.AwaitRecovery();
}

TEST(Subscribers, ThatDieLeaveNothingOpen) {
  FaultCase rig;
  const std::size_t open_before = OpenFilesOf(rig.daemon);
  for (int round = 0; round < 5; ++round) {
    zmq::context_t context;
    std::vector<Listener> dying;
    dying.reserve(10);
    for (int i = 0; i < 10; ++i) dying.emplace_back(context, rig.endpoint, Listener::Keeps::kLittle);
    for (Listener& listener : dying) listener.Doom();
    rig.Watch(50ms);
  }
  rig.Await("their connections to close",
            [&](const v1::Snapshot&) { return OpenFilesOf(rig.daemon) <= open_before; });
  rig.AwaitRecovery();
}

TEST(Subscribers, AHundredAreAllServed) {
  FaultCase rig;
  zmq::context_t context;
  std::vector<Listener> crowd;
  crowd.reserve(100);
  for (int i = 0; i < 100; ++i) crowd.emplace_back(context, rig.endpoint);
  for (Listener& listener : crowd) listener.Read();
  const std::uint64_t lately = rig.AwaitRecovery().sequence();
  for (Listener& listener : crowd)
    EXPECT_TRUE(Eventually([&] { return listener.Read().sequence() > lately; }));
}

}  // namespace
}  // namespace lookout
