#include "apps/viewer/web_server.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <list>
#include <thread>

#include "core/base/input_error.hpp"
#include "support/eventually.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Browser {
 public:
  explicit Browser(const std::string& url) {
    const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser() { close(socket_); }

  void Send(const std::string& bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  // A WebSocket's text, masked with zeros.
  void Say(const std::string& text) const {
    Send(std::string{'\x81', static_cast<char>(0x80 | text.size()), 0, 0, 0, 0} + text);
  }

  // What comes at once. Empty if it is hung up on.
  [[nodiscard]] std::string Read() const {
    std::string bytes(1000, '\0');
    bytes.resize(std::max<ssize_t>(recv(socket_, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

  [[nodiscard]] std::string Ask(const std::string& target,
                                const std::string& headers = "Host: localhost:1\r\n") const {
    Send("GET " + target + " HTTP/1.1\r\n" + headers + "\r\n");
    return Read();
  }

  [[nodiscard]] std::string Upgrade(const std::string& origin = "http://127.0.0.1:1") const {
    return Ask("/frames", "Host: 127.0.0.1:1\r\nOrigin: " + origin +
                              "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: "
                              "13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n");
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

class Serving : public testing::Test {
 protected:
  void TearDown() override { server.Stop(); }

  Board board;
  WebServer server{{"127.0.0.1", 0}, board};
  std::string url = server.url();
  std::jthread thread{[this] { server.Run(); }};
};

TEST_F(Serving, GivesOnlyItsOwnFiles) {
  EXPECT_THAT(Browser(url).Ask("/"),
              testing::AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("default-src 'self'")));
  EXPECT_THAT(Browser(url).Ask("/three.min.js?v=1"), StartsWith("HTTP/1.1 200"));
  for (const char* target : {"/../CMakeLists.txt", "//main.js", "/types.d.ts", "/frames"})
    EXPECT_THAT(Browser(url).Ask(target), StartsWith("HTTP/1.1 404")) << target;
}

TEST_F(Serving, RefusesOtherNamesAndOtherPages) {
  for (const char* headers : {"", "Host: elsewhere.example\r\n", "Host: 127.0.0.1.example:1\r\n",
                              "Host: localhost\r\nOrigin: null\r\n"})
    EXPECT_THAT(Browser(url).Ask("/", headers), StartsWith("HTTP/1.1 403")) << headers;
  EXPECT_THAT(Browser(url).Ask("/", "Host: [::1]:1\r\n"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(Browser(url).Upgrade("http://elsewhere.example"), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(Browser(url).Upgrade("http://127.0.0.1:2"), StartsWith("HTTP/1.1 403"));
}

TEST_F(Serving, CapsRequestsAndCommands) {
  EXPECT_THAT(Browser(url).Ask("/", "Host: localhost\r\nCookie: " + std::string(17000, 'x') + "\r\n"),
              testing::AnyOf(StartsWith("HTTP/1.1 431"), ""));
  const Browser page(url);
  ASSERT_THAT(page.Upgrade(), StartsWith("HTTP/1.1 101"));
  page.Say(std::string(100, 'x'));
  EXPECT_THAT(page.Read(), StartsWith("\x88"));  // It closes.
  EXPECT_FALSE(board.NextCommand({}));
}

TEST_F(Serving, SlowPageGetsTheNewestFrameAndNoQueue) {
  const Browser page(url);
  ASSERT_THAT(page.Upgrade(), StartsWith("HTTP/1.1 101"));
  EXPECT_TRUE(Eventually([&] { return board.is_watched(); }));
  for (int i = 0; i < 100; ++i) board.Post(std::make_shared<std::string>(std::to_string(i)));
  page.Say("next");
  EXPECT_EQ(page.Read(), std::string("\x82\x02") + "99");
}

TEST_F(Serving, IdleConnectionsKeepNoBrowserOut) {
  std::list<Browser> idle;
  while (idle.size() < 100) idle.emplace_back(url);
  EXPECT_THAT(Browser(url).Ask("/"), StartsWith("HTTP/1.1 200"));
}

TEST_F(Serving, NamesAnAddressThatItCannotHave) {
  const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
  Board other;
  EXPECT_THAT([&] { WebServer({"127.0.0.1", port}, other); },
              testing::ThrowsMessage<InputError>(HasSubstr("in use")));
}

}  // namespace
}  // namespace lookout
