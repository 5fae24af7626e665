#include "apps/daemon/page_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <string_view>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "core/base/input_error.hpp"

namespace lookout {

class PageServer::Listener {
 public:
  Listener(const HostAndPort& address, std::function<std::string()> page)
      : acceptor_(io_, {boost::asio::ip::make_address_v4(address.host), address.port}),
        page_(std::move(page)) {
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);  // Asio does not.
  }

  [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void Run() {
    Accept();
    while (!io_.stopped()) {
      io_.run_for(kLongestConnection / 5);
      while (!connections_.empty() && Now() >= connections_.front()->deadline) CloseOldest();
    }
  }

  void Stop() { io_.stop(); }

 private:
  using Error = boost::system::error_code;
  using Socket = boost::asio::ip::tcp::socket;

  struct Connection {
    Socket socket;
    Instant deadline = Now() + kLongestConnection;
    std::string text{};  // The request, and then the answer.
  };

  // The pause bounds what a flood of requests costs, and what a want of descriptors does.
  void Accept() {
    constexpr std::chrono::milliseconds kPause{5};
    acceptor_.async_accept([this, kPause](const Error& error, Socket socket) {
      if (!error) Read(std::make_shared<Connection>(Connection{std::move(socket)}));
      std::this_thread::sleep_for(kPause);
      Accept();
    });
  }

  void Read(const std::shared_ptr<Connection>& connection) {
    std::erase_if(connections_, [](const auto& other) { return !other->socket.is_open(); });
    if (connections_.size() == kMostConnections) CloseOldest();
    connections_.push_back(connection);
    async_read_until(connection->socket, boost::asio::dynamic_buffer(connection->text, kMostRequestBytes),
                     "\r\n\r\n", [this, connection](const Error& error, std::size_t /*size*/) {
                       if (error) return Close(*connection);
                       connection->text = AnswerTo(connection->text);
                       async_write(connection->socket, boost::asio::buffer(connection->text),
                                   [connection](const Error&, std::size_t) { Close(*connection); });
                     });
  }

  [[nodiscard]] std::string AnswerTo(std::string_view request) const {
    const auto head = [](std::string_view status, std::size_t length) {
      return fmt::format(
          "HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\n"
          "Allow: GET, HEAD\r\nConnection: close\r\n\r\n",
          status, length);
    };
    const bool wants_body = request.starts_with("GET ");
    if (!wants_body && !request.starts_with("HEAD ")) return head("405 Method Not Allowed", 0);
    const std::string_view target = request.substr(request.find(' ') + 1);
    const bool is_found = target.substr(0, target.find_first_of(" ?")) == "/metrics";
    const std::string body = is_found ? page_() : "The metrics are at /metrics.\n";
    return head(is_found ? "200 OK" : "404 Not Found", body.size()) + (wants_body ? body : "");
  }

  static void Close(Connection& connection) {
    Error ignored;
    std::ignore = connection.socket.close(ignored);
  }

  void CloseOldest() {
    Close(*connections_.front());
    connections_.pop_front();
  }

  boost::asio::io_context io_{1};
  boost::asio::ip::tcp::acceptor acceptor_;
  std::function<std::string()> page_;
  std::deque<std::shared_ptr<Connection>> connections_;
};

PageServer::PageServer(const HostAndPort& address, std::function<std::string()> page) {
  try {
    listener_ = std::make_unique<Listener>(address, std::move(page));
  } catch (const boost::system::system_error& error) {
    throw InputError(
        fmt::format("cannot serve metrics on {}:{}: {}", address.host, address.port, error.code().message()));
  }
  url_ = fmt::format("http://{}:{}/metrics", address.host, listener_->port());
  thread_ = StartThread("metrics", [this] {
    YieldOnWaking();
    listener_->Run();
  });
}

PageServer::~PageServer() { listener_->Stop(); }

}  // namespace lookout
