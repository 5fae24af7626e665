#include "io/wire/publisher.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "core/base/input_error.hpp"
#include "io/wire/send_message.hpp"
#include "lookout/client/client.hpp"
#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

bool Reaches(Publisher& publisher, Client& subscriber, std::uint64_t sequence) {
  v1::Snapshot sent = SnapshotWith(v1::STATUS_OK);
  sent.set_sequence(sequence);
  return Eventually([&] {
    SendMessage(publisher, sent);
    const auto heard = subscriber.Next(5ms).Fresh();
    return heard && heard->sequence() == sequence;
  });
}

void ExpectRefused(const std::string& endpoint, const std::string& cause) {
  EXPECT_THAT([&] { Publisher{endpoint}; },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(endpoint + ": " + cause)));
}

TEST(Publisher, AnEndpointInUseIsNamedAndKeepsWorking) {
  const ScratchFolder folder;
  for (const std::string& endpoint :
       {std::string(kAnyLoopbackPort), "ipc://" + folder.path().string() + "/out"}) {
    Publisher first(endpoint);
    ExpectRefused(first.endpoint(), "Address already in use");
    Client subscriber(first.endpoint());
    EXPECT_TRUE(Reaches(first, subscriber, 1));
  }
}

TEST(Publisher, LeavesAFileAtItsIpcPathAlone) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.Write("notes", "keep");
  ExpectRefused("ipc://" + file.string(), "a file that is not a socket");
  EXPECT_EQ(file_size(file), 4);
}

TEST(Publisher, IsHeardAgainAfterARestart) {
  const ScratchFolder folder;
  const std::string endpoint = "ipc://" + folder.path().string() + "/out";
  Client subscriber(endpoint);
  for (const std::uint64_t run : {1, 2}) {
    Publisher publisher(endpoint);
    EXPECT_TRUE(Reaches(publisher, subscriber, run));
  }
}

TEST(Publisher, HoldsLittleForAStalledSubscriberAndServesTheOthers) {
  Publisher publisher(kAnyLoopbackPort);
  zmq::context_t context;
  zmq::socket_t stalled(context, zmq::socket_type::sub);
  stalled.set(zmq::sockopt::rcvhwm, 1);
  stalled.set(zmq::sockopt::rcvtimeo, 200);
  stalled.set(zmq::sockopt::subscribe, "");
  stalled.connect(publisher.endpoint());
  zmq::message_t message;
  ASSERT_TRUE(Eventually([&] {
    SendMessage(publisher, SnapshotWith(v1::STATUS_OK));
    return stalled.recv(message).has_value();
  }));

  constexpr int kSent = 200;
  constexpr std::size_t kMessageBytes = 1 << 20;
  v1::Snapshot large = SnapshotWith(v1::STATUS_OK);
  large.mutable_health()->add_lidars()->mutable_model()->assign(kMessageBytes, 'x');
  for (int i = 0; i < kSent; ++i) SendMessage(publisher, large);
  Client attentive(publisher.endpoint());
  EXPECT_TRUE(Reaches(publisher, attentive, 1));

  int held = 0;
  while (stalled.recv(message)) held += message.size() > kMessageBytes ? 1 : 0;
  EXPECT_GT(held, 0);
  EXPECT_LT(held, kSent / 4);
}

}  // namespace
}  // namespace lookout
