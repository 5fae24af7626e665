#include "io/recordings/capture/udp_sender.hpp"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <optional>
#include <thread>

#include "core/base/input_error.hpp"
#include "io/host/address.hpp"

namespace lookout {
namespace {

using boost::asio::ip::udp;

udp::endpoint ResolveDestination(boost::asio::io_context& context, const std::string& destination) {
  const std::optional<HostAndPort> parts = SplitHostAndPort(destination);
  if (!parts || parts->port == 0) {
    throw InputError(fmt::format("'{}' is not HOST:PORT with a port from 1 to 65535", destination));
  }
  boost::system::error_code error;
  const auto found = udp::resolver(context).resolve(udp::v4(), parts->host, "0", error);
  if (error) throw InputError(fmt::format("cannot find the host of {}: {}", destination, error.message()));
  return {found.begin()->endpoint().address(), parts->port};
}

}  // namespace

struct UdpSender::Link {
  boost::asio::io_context context;
  udp::socket socket{context, udp::v4()};
  udp::endpoint destination;
  std::optional<Duration> clock_offset;  // From the datagrams' times to this host's.
};

UdpSender::UdpSender(const std::string& destination) : link_(std::make_unique<Link>()) {
  link_->destination = ResolveDestination(link_->context, destination);
}

UdpSender::~UdpSender() = default;

void UdpSender::Send(std::span<const std::byte> payload, Instant time, std::size_t port_offset) {
  if (!link_->clock_offset) link_->clock_offset = std::chrono::steady_clock::now() - time;
  std::this_thread::sleep_until(time + *link_->clock_offset);
  link_->socket.send_to(boost::asio::buffer(payload.data(), payload.size()),
                        udp::endpoint(link_->destination.address(), link_->destination.port() + port_offset));
}

}  // namespace lookout
