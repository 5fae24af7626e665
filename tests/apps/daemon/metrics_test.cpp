#include "apps/daemon/metrics.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <deque>
#include <set>
#include <sstream>

#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::StartsWith;

class HttpClient {
 public:
  explicit HttpClient(const std::string& url) {
    const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  HttpClient(const HttpClient&) = delete;
  ~HttpClient() { close(socket_); }

  // All that comes until the connection is closed.
  [[nodiscard]] std::string Ask(
      const std::string& request = "GET /metrics HTTP/1.1\r\nHost: robot\r\n\r\n") const {
    send(socket_, request.data(), request.size(), MSG_NOSIGNAL);
    std::string answer;
    std::array<char, 4096> part{};
    for (ssize_t size = 0; (size = read(socket_, part.data(), part.size())) > 0;)
      answer.append(part.data(), size);
    return answer;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

TEST(MetricsText, HasEachSeriesOnceUnderItsType) {
  Snapshot snapshot;
  snapshot.health.reasons.Add(Reason::kPacketLoss);
  snapshot.health.lidars.resize(2);
  snapshot.health.lidars[1].packets.lost = 7;
  snapshot.health.cameras.emplace_back().state = CameraState::kBusy;
  snapshot.zones.emplace_back().zone.name = "stop";
  Summary summary;
  summary.Add(snapshot, Instant(3ms));
  const std::string text = MetricsText(summary, Instant(2s));
  for (const char* line :
       {R"(status{status="blind"} 1)", R"(reason{reason="packet_loss"} 1)", R"(reason{reason="no_data"} 0)",
        R"(lidar_packets_total{lidar="1",fate="lost"} 7)", R"(camera_state{camera="0",state="busy"} 1)",
        R"(zone_state{zone="stop",state="unknown"} 1)", R"(learning_state{state="off"} 1)",
        R"(snapshot_delay_seconds_bucket{le="0.002"} 0)", R"(snapshot_delay_seconds_bucket{le="0.005"} 1)",
        "snapshot_age_seconds 2"}) {
    EXPECT_THAT(text, HasSubstr(std::string("\nlookout_") + line + "\n"));
  }

  std::set<std::string> series;
  std::string family = "none";
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# TYPE ")) family = line.substr(7, line.rfind(' ') - 7);
    if (line.starts_with('#')) continue;
    EXPECT_THAT(line, StartsWith(family));
    EXPECT_THAT(line, testing::MatchesRegex(R"([a-z_]+(\{([a-z]+="[^"]+",?)+\})? [-+.e0-9]+)"));
    EXPECT_TRUE(series.insert(line.substr(0, line.rfind(' '))).second) << line;
  }
}

TEST(PageServer, AnswersOnlyForItsPageWhateverOtherClientsDo) {
  const PageServer server({"127.0.0.1", 0}, [] { return "up 1\n"; });
  std::deque<HttpClient> silent;
  while (silent.size() <= PageServer::kMostConnections) silent.emplace_back(server.url());
  EXPECT_THAT(HttpClient(server.url()).Ask(),
              testing::AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Length: 5\r\n"),
                             testing::EndsWith("\r\n\r\nup 1\n")));
  EXPECT_EQ(silent.front().Ask(), "");
  EXPECT_THAT(HttpClient(server.url()).Ask("GET /metrics2 HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(HttpClient(server.url()).Ask("PUT /metrics HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 405"));
  EXPECT_EQ(HttpClient(server.url())
                .Ask("GET /metrics?" + std::string(PageServer::kMostRequestBytes, 'x') + "\r\n\r\n"),
            "");
}

TEST(DaemonMetrics, ComeOnceTheirPortIsFreeAndFollowTheHealth) {
  std::optional<PageServer> in_the_way(std::in_place, HostAndPort{"127.0.0.1", 0}, [] { return ""; });
  const std::string url = in_the_way->url();
  RunningDaemon daemon(
      {"metrics.listen=127.0.0.1:" + std::to_string(std::stoi(url.substr(url.rfind(':') + 1)))});
  EXPECT_THAT(daemon.program.LoggedAfter("cannot serve metrics"), HasSubstr("Address already in use"));
  in_the_way.reset();
  ASSERT_EQ(daemon.program.LoggedAfter("serving metrics on "), url);
  const LiveSensor sensor(daemon.lidar_address);
  EXPECT_TRUE(Eventually([&] {
    return HttpClient(url).Ask().find("\nlookout_status{status=\"ok\"} 1\n") != std::string::npos;
  }));
}

}  // namespace
}  // namespace lookout
