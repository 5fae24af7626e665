#include "apps/viewer/web_server.hpp"

#include <fmt/format.h>

#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <csignal>
#include <list>

#include "apps/viewer/page_files.hpp"
#include "core/base/input_error.hpp"

namespace lookout {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Error = boost::system::error_code;
using Request = http::request<http::empty_body>;

constexpr std::size_t kMostConnections = 64;
constexpr std::uint32_t kMostHeaderBytes = 16384;  // Other programs on localhost leave their cookies.
constexpr std::size_t kMostCommandBytes = 64;
constexpr std::chrono::seconds kPatience{10};

// A hostile page can give its own name this computer's address, but cannot make the browser send another
// name.
bool IsOwnHost(beast::string_view host) {
  const std::string name(host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
  Error not_an_address;
  asio::ip::make_address(name.starts_with('[') ? name.substr(1, name.size() - 2) : name, not_an_address);
  const std::string own = asio::ip::host_name();
  return !not_an_address || beast::iequals(name, "localhost") || beast::iequals(name, own) ||
         beast::iequals(name, own + ".local");
}

bool IsFromOwnPage(const Request& request) {
  const auto origin = request.find(http::field::origin);
  const beast::string_view host = request[http::field::host];
  return IsOwnHost(host) &&
         (origin == request.end() || beast::iequals(origin->value(), "http://" + std::string(host)));
}

// One browser's connection: a request for a file, or a WebSocket.
class Visit : public std::enable_shared_from_this<Visit> {
 public:
  Visit(asio::ip::tcp::socket socket, Board& board) : stream_(std::move(socket)), board_(board) {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (is_page_) board_.CountPages(-1);
  }

  void Begin() {
    parser_.header_limit(kMostHeaderBytes);
    stream_.next_layer().expires_after(kPatience);
    http::async_read(
        stream_.next_layer(), buffer_, parser_, [self = shared_from_this()](const Error& error, std::size_t) {
          if (error == http::error::header_limit)
            return self->Refuse(http::status::request_header_fields_too_large, "The request is too large.\n");
          if (error) return self->Refuse(http::status::bad_request, "The request cannot be read.\n");
          self->Answer(self->parser_.get());
        });
  }

  void SendFrameIfWanted() {
    if (!wants_frame_ || is_sending_) return;
    FrameBytes frame = board_.frame();
    if (!frame || frame == sent_) return;
    sent_ = std::move(frame);
    wants_frame_ = false;
    is_sending_ = true;
    stream_.async_write(asio::buffer(*sent_), [self = shared_from_this()](const Error& error, std::size_t) {
      self->is_sending_ = false;
      if (!error) self->SendFrameIfWanted();
    });
  }

  [[nodiscard]] bool is_page() const { return is_page_; }
  void HangUp() { stream_.next_layer().close(); }

 private:
  void Answer(const Request& request) {
    const std::string_view target(request.target().data(), request.target().size());
    const std::string_view path = target.substr(0, target.find('?'));
    if (!IsFromOwnPage(request))
      return Refuse(
          http::status::forbidden,
          "Open the viewer by this computer's address or its own name, and not from another page.\n");
    if (request.method() != http::verb::get)
      return Refuse(http::status::method_not_allowed, "Only GET is served.\n");
    if (path == "/frames" && beast::websocket::is_upgrade(request)) return BecomePage(request);
    const std::optional<PageFile> file = FindPageFile(path);
    if (!file) return Refuse(http::status::not_found, "There is no such file.\n");
    Respond(http::status::ok, *file);
  }

  void Refuse(http::status status, std::string_view why) {
    Respond(status, {"text/plain", std::as_bytes(std::span(why))});
  }

  void Respond(http::status status, const PageFile& file) {
    response_.result(status);
    response_.keep_alive(false);
    response_.set(http::field::content_type, std::string(file.media_type));
    response_.set(http::field::cache_control, "no-cache");
    response_.set(http::field::allow, "GET");
    response_.set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.body() = {reinterpret_cast<const char*>(file.content.data()), file.content.size()};
    response_.prepare_payload();
    stream_.next_layer().expires_after(kPatience);
    http::async_write(stream_.next_layer(), response_,
                      [self = shared_from_this()](const Error&, std::size_t) {});
  }

  void BecomePage(const Request& request) {
    stream_.next_layer().expires_never();
    stream_.set_option(
        beast::websocket::stream_base::timeout{kPatience, 3 * kPatience, /*keep_alive_pings=*/true});
    stream_.read_message_max(kMostCommandBytes);
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.async_accept(request, [self = shared_from_this()](const Error& error) {
      if (error) return;
      self->is_page_ = true;
      self->board_.CountPages(1);
      self->ReadCommand();
    });
  }

  void ReadCommand() {
    buffer_.clear();
    stream_.async_read(buffer_, [self = shared_from_this()](const Error& error, std::size_t) {
      if (error) return self->HangUp();
      std::string command = beast::buffers_to_string(self->buffer_.data());
      if (command == "next") {
        self->wants_frame_ = true;
        self->SendFrameIfWanted();
      } else {
        self->board_.Ask(std::move(command));
      }
      self->ReadCommand();
    });
  }

  beast::websocket::stream<beast::tcp_stream, /*deflateSupported=*/false> stream_;
  Board& board_;
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::span_body<const char>> response_;
  FrameBytes sent_;
  bool is_page_ = false;
  bool wants_frame_ = false;
  bool is_sending_ = false;
};

asio::ip::tcp::endpoint ToEndpoint(const HostAndPort& address) {
  std::string host = address.host == "localhost" ? "127.0.0.1" : address.host;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {asio::ip::make_address(host), address.port};
}

}  // namespace

class WebServer::Listener {
 public:
  Listener(const HostAndPort& address, Board& board) : board_(board), acceptor_(io_, ToEndpoint(address)) {
    board_.OnPost([this] { asio::post(io_, [this] { Offer(); }); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { board_.OnPost({}); }

  void Run() {
    signals_.async_wait([this](const Error&, int) { Stop(); });
    Accept();
    io_.run();
  }

  void Stop() { io_.stop(); }

  [[nodiscard]] asio::ip::tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

 private:
  void Accept() {
    acceptor_.async_accept([this](const Error& error, asio::ip::tcp::socket socket) {
      if (!error) Admit(std::move(socket));
      Accept();
    });
  }

  // Connections that ask for nothing must not keep a browser out.
  void Admit(asio::ip::tcp::socket socket) {
    visits_.remove_if([](const std::weak_ptr<Visit>& visit) { return visit.expired(); });
    if (visits_.size() >= kMostConnections) {
      const auto idle =
          std::ranges::find_if(visits_, [](const auto& visit) { return !visit.lock()->is_page(); });
      if (idle == visits_.end()) return;
      idle->lock()->HangUp();
      visits_.erase(idle);
    }
    Error ignored;
    std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    const auto visit = std::make_shared<Visit>(std::move(socket), board_);
    visits_.push_back(visit);
    visit->Begin();
  }

  void Offer() {
    for (const std::weak_ptr<Visit>& each : visits_) {
      if (const auto visit = each.lock()) visit->SendFrameIfWanted();
    }
  }

  Board& board_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  asio::ip::tcp::acceptor acceptor_;
  std::list<std::weak_ptr<Visit>> visits_;
};

WebServer::WebServer(const HostAndPort& address, Board& board) {
  try {
    listener_ = std::make_unique<Listener>(address, board);
  } catch (const boost::system::system_error& error) {
    const bool is_name = error.code() == asio::error::invalid_argument;
    throw InputError(fmt::format("cannot serve on {}:{}: {}", address.host, address.port,
                                 is_name ? "give the address in numbers" : error.code().message()));
  }
}

WebServer::~WebServer() = default;

void WebServer::Run() { listener_->Run(); }
void WebServer::Stop() { listener_->Stop(); }

std::string WebServer::url() const {
  const asio::ip::address address = listener_->endpoint().address();
  const std::string host = address.is_unspecified() ? asio::ip::host_name() : address.to_string();
  return fmt::format(fmt::runtime(host.find(':') != std::string::npos ? "http://[{}]:{}/" : "http://{}:{}/"),
                     host, listener_->endpoint().port());
}

bool WebServer::is_local() const { return listener_->endpoint().address().is_loopback(); }

}  // namespace lookout
