#include <gmock/gmock.h>

#include <array>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/wire/key_files.hpp"
#include "io/wire/odometry_inlet.hpp"
#include "io/wire/send_message.hpp"
#include "io/wire/tcp_peer.hpp"
#include "lookout/client/client.hpp"
#include "lookout/client/odometry_publisher.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

template <typename Action>
void ExpectInputError(Action action, const std::string& cause) {
  EXPECT_THAT(action, testing::ThrowsMessage<InputError>(HasSubstr(cause)));
}

std::string TextOf(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

TEST(Exposure, OnlyLoopbackInNumbersAndIpcAreLocal) {
  for (const char* local : {"tcp://127.0.0.1:7400", "tcp://127.9.9.9:0", "tcp://[::1]:7400", "ipc:///run/x"})
    EXPECT_TRUE(IsLocalEndpoint(local)) << local;
  for (const char* open :
       {"tcp://*:7400", "tcp://0.0.0.0:7400", "tcp://0:7400", "tcp://eth0:7400", "tcp://lo:7400",
        "tcp://[::]:7400", "tcp://:::7400", "tcp://[::ffff:10.0.0.1]:7400", "tcp://128.0.0.1:7400",
        "tcp://127.example:7400", "tcp://127.0.0.1:1;0.0.0.0:2", "tcp://*:*", "udp://127.0.0.1:1"})
    EXPECT_FALSE(IsLocalEndpoint(open)) << open;
}

TEST(Exposure, AnOpenEndpointNeedsASecretAndPeers) {
  const KeyFiles keys;
  for (const KeyOptions& lacking :
       {KeyOptions(), KeyOptions{keys.Secret("robot"), {}}, KeyOptions{{}, {keys.Public("friend")}}}) {
    ExpectInputError([&] { Publisher(kGuardedLoopbackPort, lacking); }, "lookout keys new");
    ExpectInputError([&] { OdometryInlet(kGuardedLoopbackPort, lacking); }, "lookout keys new");
  }
}

TEST(Exposure, OnlyAListedPeerHears) {
  const KeyFiles keys;
  Publisher publisher(kGuardedLoopbackPort, keys.OfDaemon());
  Client admitted(publisher.endpoint(), keys.Of("friend"));
  std::array refused{Client(publisher.endpoint(), keys.Of("stranger")), Client(publisher.endpoint())};
  for (Client& client : refused) {
    ASSERT_TRUE(Eventually([&] {
      SendMessage(publisher, SnapshotWith(v1::STATUS_OK));
      return admitted.Latest().Fresh() && std::string(client.Latest().why_stale()).ends_with("keys right?");
    }));
    EXPECT_EQ(client.Latest().last_heard(), nullptr);
  }

  RunningProgram echo({LOOKOUT_TOOL, "echo", publisher.endpoint(), "--secret", keys.Secret("friend"),
                       "--daemon-key", keys.Public("robot")});
  EXPECT_TRUE(Eventually([&] {
    SendMessage(publisher, SnapshotWith(v1::STATUS_OK));
    return echo.Output().starts_with("OK");
  }));
}

TEST(Exposure, OnlyAListedPeerSteers) {
  const KeyFiles keys;
  OdometryInlet inlet(kGuardedLoopbackPort, keys.OfDaemon());
  std::array senders{OdometryPublisher(inlet.endpoint()),
                     OdometryPublisher(inlet.endpoint(), keys.Of("stranger")),
                     OdometryPublisher(inlet.endpoint(), keys.Of("friend"))};
  int taken = 0;
  EXPECT_TRUE(Eventually([&] {
    for (int i = 0; i < 3; ++i) {
      v1::Odometry message;
      message.set_unix_ns(i);
      EXPECT_TRUE(!senders[i].Send(message) || i == 2);
    }
    for (; const auto message = inlet.Receive<v1::Odometry>(0ms); ++taken) EXPECT_EQ(message->unix_ns(), 2);
    return taken > 50;
  }));
}

TEST(Exposure, AWebRequestGivesNoMessage) {
  OdometryInlet inlet(kAnyLoopbackPort);
  const int browser = ConnectTo(inlet.endpoint());
  const std::string request =
      "POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 2000\r\n\r\n" + std::string(2000, '\2');
  ASSERT_EQ(send(browser, request.data(), request.size(), MSG_NOSIGNAL), std::ssize(request));
  EXPECT_TRUE(Eventually([&] {
    std::array<char, 64> answer{};
    const ssize_t size = recv(browser, answer.data(), answer.size(), MSG_DONTWAIT);
    return size == 0 || (size < 0 && errno == ECONNRESET);
  }));
  EXPECT_FALSE(inlet.Receive<v1::Odometry>(50ms));
  close(browser);
}

TEST(Exposure, PeersPastTheLimitAreSentAwayUntilThereIsRoom) {
  BoundSocket door(zmq::socket_type::pub, kAnyLoopbackPort, {}, "test",
                   {.connections = 3, .inbound_message_bytes = 1024, .queued_messages = 8});
  zmq::context_t context;
  std::vector<zmq::socket_t> peers;
  for (int i = 0; i < 8; ++i) {
    zmq::socket_t& peer = peers.emplace_back(context, zmq::socket_type::sub);
    peer.set(zmq::sockopt::subscribe, "");
    peer.set(zmq::sockopt::linger, 0);
    peer.connect(door.endpoint());
  }
  std::vector<int> heard(peers.size());
  const auto regulars_after = [&](int rounds) {
    std::ranges::fill(heard, 0);
    for (int round = 0; round < rounds; ++round) {
      door->send(zmq::str_buffer("x"));
      std::this_thread::sleep_for(5ms);
      for (std::size_t i = 0; i < peers.size(); ++i) {
        for (zmq::message_t message; peers[i] && peers[i].recv(message, zmq::recv_flags::dontwait);)
          ++heard[i];
      }
    }
    return std::ranges::count_if(heard, [&](int count) { return count > rounds / 2; });
  };
  ASSERT_TRUE(Eventually([&] { return regulars_after(20) >= 3; }));
  EXPECT_LE(regulars_after(60), 3);
  peers[std::ranges::max_element(heard) - heard.begin()].close();
  EXPECT_TRUE(Eventually([&] { return regulars_after(20) == 3; }));
}

TEST(Exposure, ASubscriberThatNamesATopicIsSentAway) {
  Publisher publisher(kAnyLoopbackPort);
  zmq::context_t context;
  zmq::socket_t peer(context, zmq::socket_type::sub);
  peer.set(zmq::sockopt::reconnect_ivl, -1);
  peer.set(zmq::sockopt::linger, 0);
  peer.set(zmq::sockopt::subscribe, "");
  EXPECT_FALSE(publisher.IsHeard());
  peer.connect(publisher.endpoint());
  ASSERT_TRUE(Eventually([&] { return publisher.IsHeard(); }));
  peer.set(zmq::sockopt::subscribe, "a topic");
  EXPECT_TRUE(Eventually([&] { return !publisher.IsHeard(); }));
}

// In a network namespace of its own, where every socket is the daemon's and every port is free.
TEST(Exposure, ByDefaultOnlyTheLidarPortIsReachable) {
  if (RunningProgram({"unshare", "-rn", "true"}).ExitStatus() != 0) GTEST_SKIP() << "no network namespaces";
  const ScratchFolder state;
  const RunningProgram daemon({"unshare", "-rn", "sh", "-c", R"(echo pid $$ >&2; exec "$@")", "-",
                               LOOKOUT_DAEMON, "--set", "state_dir=" + state.path().string(), "--set",
                               "motion.source=external"});
  ASSERT_EQ(daemon.LoggedAfter("publishing on "), "tcp://127.0.0.1:7400");
  std::vector<std::string> sockets;
  for (const std::string table : {"tcp", "tcp6", "udp", "udp6", "raw", "raw6"}) {
    std::ifstream rows("/proc/" + daemon.LoggedAfter("pid ") + "/net/" + table);
    for (std::string row, number, address; std::getline(rows, row);) {
      std::istringstream(row) >> number >> address;
      if (number.ends_with(':')) sockets.push_back((table + ' ').append(address));
    }
  }
  // 127.0.0.1:7400, 127.0.0.1:7401, the viewers' stream, the grid and 0.0.0.0:2368.
  EXPECT_THAT(sockets, testing::UnorderedElementsAre(
                           "tcp 0100007F:1CE8", "tcp 0100007F:1CE9", testing::StartsWith("tcp 0100007F:"),
                           testing::StartsWith("tcp 0100007F:"), "udp 00000000:0940"));
}

TEST(Keys, AreMadePrivateAndOverwriteNothing) {
  using std::filesystem::perms;
  const KeyFiles keys;
  EXPECT_EQ(std::filesystem::status(keys.Secret("robot")).permissions(),
            perms::owner_read | perms::owner_write);
  const KeyPair pair = ReadSecretKey(keys.Secret("robot"));
  EXPECT_EQ(ReadPublicKey(keys.Public("robot")), pair.public_key);
  EXPECT_NE(ReadPublicKey(keys.Public("friend")), pair.public_key);

  keys.folder.Write("half.key", "keep");
  for (const char* name : {"robot", "half"})
    EXPECT_EQ(RunningProgram({LOOKOUT_TOOL, "keys", "new", keys.folder.path() / name}).ExitStatus(), 2);
  EXPECT_EQ(ReadSecretKey(keys.Secret("robot")).secret_key, pair.secret_key);
  EXPECT_EQ(TextOf(keys.Public("half")), "keep");
  EXPECT_FALSE(std::filesystem::exists(keys.Secret("half")));
}

TEST(Keys, AreReadAsWindowsSavesThemAndMixUpsAreNamed) {
  const KeyFiles keys;
  const std::string key = ReadPublicKey(keys.Public("robot"));
  const auto read = [&](const std::string& text) { return ReadPublicKey(keys.folder.Write("copy", text)); };
  EXPECT_EQ(read("\xEF\xBB\xBF# Mine\r\ncurve\r\n\tpublic-key = \"" + key + "\" \r\n\r\n"), key);
  ExpectInputError([&] { read("public-key = " + key.substr(1)); }, "damaged");
  ExpectInputError([&] { read(TextOf(keys.Public("robot")) + TextOf(keys.Public("friend"))); },
                   "more than one");
  ExpectInputError([&] { read(""); }, "lookout keys new");
  ExpectInputError([&] { read(std::string(1 << 20, ' ')); }, "too large");
  ExpectInputError([&] { ReadPublicKey(keys.Public("nobody")); }, "No such file");
  ExpectInputError([&] { ReadPublicKey(keys.Secret("robot")); }, "it is a secret key");
  ExpectInputError([&] { ReadSecretKey(keys.Public("robot")); }, "it is a public key");
  std::filesystem::permissions(keys.Secret("robot"), std::filesystem::perms::all);
  ExpectInputError([&] { ReadSecretKey(keys.Secret("robot")); }, "chmod 600");
}

TEST(Keys, StayOutOfLogsAndRecordingsWhichReplayWithoutThem) {
  const ScratchFolder folder;
  const auto daemon_with = [&](const std::string& secret, const std::string& peer) {
    const std::string yaml =
        "lidars: [{listen: '127.0.0.1:0'}]\nstate_dir: state\nrecording: {folder: kept}\n"
        "publish: {endpoint: 'tcp://lo:0'}\nkeys: {secret: '" +
        secret + "', peers: [" + peer + "]}\n";
    return RunningProgram({LOOKOUT_DAEMON, "--config", folder.Write("robot.yaml", yaml)});
  };
  const std::string pasted = "[a]#" + std::string(36, 'z');
  RunningProgram mistaken = daemon_with(pasted, "");
  EXPECT_EQ(mistaken.ExitStatus(), 2);
  EXPECT_THAT(mistaken.Errors(),
              testing::AllOf(HasSubstr("not the key itself"), testing::Not(HasSubstr(pasted))));

  std::string secret;
  {
    const KeyFiles keys;
    secret = ReadSecretKey(keys.Secret("robot")).secret_key;
    RunningProgram daemon = daemon_with(keys.Secret("robot"), keys.Public("friend"));
    Client client(daemon.LoggedAfter("publishing on "), keys.Of("friend"));
    ASSERT_TRUE(Eventually([&] { return client.Next().Fresh() != nullptr; }));
    daemon.Signal(SIGTERM);
    ASSERT_EQ(daemon.ExitStatus(), 0);
    EXPECT_THAT(daemon.Errors(), testing::Not(HasSubstr(secret)));
  }
  const std::string recording = std::filesystem::directory_iterator(folder.path() / "kept")->path();
  EXPECT_THAT(TextOf(recording), testing::Not(HasSubstr(secret)));
  RunningProgram replay({LOOKOUT_TOOL, "replay", recording, "--json"});
  EXPECT_EQ(replay.ExitStatus(), 0) << replay.Errors();
}

}  // namespace
}  // namespace lookout
