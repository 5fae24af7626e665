#include "apps/daemon/receiver.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <cstring>
#include <deque>
#include <optional>
#include <thread>
#include <tuple>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/datagram_pieces.hpp"
#include "core/base/input_error.hpp"
#include "io/host/arrival_clock.hpp"

namespace lookout {
namespace {

using boost::asio::ip::udp;

constexpr std::size_t kDatagramsPerRead = 64;
constexpr Duration kPulsePeriod = std::chrono::milliseconds(200);

template <typename T>
std::optional<T> ControlValue(msghdr& message, int type) {
  for (cmsghdr* item = CMSG_FIRSTHDR(&message); item != nullptr; item = CMSG_NXTHDR(&message, item)) {
    if (item->cmsg_level != SOL_SOCKET || item->cmsg_type != type) continue;
    T value;
    std::memcpy(&value, CMSG_DATA(item), sizeof value);
    return value;
  }
  return std::nullopt;
}

}  // namespace

// One UDP port. Asio's own reads return neither stamps nor drop counts, so it only waits.
class LidarSocket {
 public:
  LidarSocket(boost::asio::io_context& io, const ListenAddress& address) : socket_(io, udp::v4()) {
    // Where one of these is refused, as under emulation, the time of reading and no count have to do.
    TrySet(SO_TIMESTAMPNS, 1);
    TrySet(SO_RXQ_OVFL, 1);
    if (!TrySet(SO_RCVBUFFORCE, Receiver::kWantedBufferBytes))
      TrySet(SO_RCVBUF, Receiver::kWantedBufferBytes);

    const udp::endpoint wanted(boost::asio::ip::make_address_v4(address.host), address.port);
    boost::system::error_code error;
    // At boot, or with its cable out, an interface may not have its address yet.
    lacks_address_ = socket_.bind(wanted, error) == boost::system::errc::address_not_available;
    if (lacks_address_ && TrySet(IP_FREEBIND, 1, IPPROTO_IP)) std::ignore = socket_.bind(wanted, error);
    if (error) {
      throw InputError(
          fmt::format("cannot listen on UDP {}:{}: {}", address.host, address.port, error.message()));
    }
    for (std::size_t i = 0; i < kDatagramsPerRead; ++i) {
      messages_[i].msg_hdr.msg_name = &senders_[i];
      buffers_[i] = {(*bytes_)[i].data(), kMaxDatagramBytes};
      messages_[i].msg_hdr.msg_iov = &buffers_[i];
      messages_[i].msg_hdr.msg_iovlen = 1;
      messages_[i].msg_hdr.msg_control = &controls_[i];
    }
  }

  [[nodiscard]] BoundPort Port() const {
    udp::socket::receive_buffer_size buffer;
    socket_.get_option(buffer);
    const udp::endpoint bound = socket_.local_endpoint();
    return {{bound.address().to_string(), bound.port()}, buffer.value(), {}, lacks_address_};
  }

  template <typename Handler>
  void WhenReadable(Handler handler) {
    socket_.async_wait(udp::socket::wait_read, std::move(handler));
  }

  // What has arrived, valid until the next call.
  std::span<ReceivedDatagram> Read() {
    for (mmsghdr& message : messages_) {
      message.msg_hdr.msg_controllen = sizeof(Control);
      message.msg_hdr.msg_namelen = sizeof(sockaddr_in);
    }
    const Duration offset_before = UnixOffset();
    const int count =
        recvmmsg(socket_.native_handle(), messages_.data(), messages_.size(), MSG_DONTWAIT, nullptr);
    const Duration unix_offset = UnixOffset();
    const Instant now = Now();
    for (int i = 0; i < count; ++i) {
      msghdr& message = messages_[i].msg_hdr;
      Duration unix_stamp = now.time_since_epoch() + unix_offset;
      if (const auto stamp = ControlValue<timespec>(message, SCM_TIMESTAMPNS))
        unix_stamp = std::chrono::seconds(stamp->tv_sec) + Duration(stamp->tv_nsec);
      if (const auto drops = ControlValue<std::uint32_t>(message, SO_RXQ_OVFL)) {
        drops_ += *drops - static_cast<std::uint32_t>(drops_);  // The kernel's count wraps.
      }
      ReceivedDatagram& datagram = datagrams_[i];
      datagram.sender = ntohl(senders_[i].sin_addr.s_addr);
      datagram.socket_drops = drops_;
      datagram.arrival = arrivals_.Map(unix_stamp, now, unix_offset);
      datagram.payload = std::span((*bytes_)[i]).first(messages_[i].msg_len);
    }
    if (count < std::ssize(messages_)) arrivals_.NoteEmptyQueue(offset_before);
    return std::span(datagrams_).first(std::max(count, 0));
  }

 private:
  struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(std::uint32_t))> bytes;
  };

  bool TrySet(int option, int value, int level = SOL_SOCKET) {
    return setsockopt(socket_.native_handle(), level, option, &value, sizeof value) == 0;
  }

  using Buffers = std::array<std::array<std::byte, kMaxDatagramBytes>, kDatagramsPerRead>;

  udp::socket socket_;
  std::unique_ptr<Buffers> bytes_ =
      std::make_unique_for_overwrite<Buffers>();  // Only what is used is paged in.
  std::array<ReceivedDatagram, kDatagramsPerRead> datagrams_{};
  std::array<sockaddr_in, kDatagramsPerRead> senders_{};
  std::array<iovec, kDatagramsPerRead> buffers_{};
  std::array<Control, kDatagramsPerRead> controls_{};
  std::array<mmsghdr, kDatagramsPerRead> messages_{};
  ArrivalClock arrivals_{Now(), UnixOffset()};
  bool lacks_address_ = false;
  std::uint64_t drops_ = 0;
};

class Receiver::Sockets {
 public:
  // Returns the socket's number.
  std::size_t Open(const ListenAddress& address) {
    sockets_.emplace_back(io_, address);
    batch_.reserve(sockets_.size() * kDatagramsPerRead);
    return sockets_.size() - 1;
  }

  [[nodiscard]] BoundPort Port(std::size_t socket) const { return sockets_[socket].Port(); }

  // Their ports are the numbers of sockets.
  void SetRoutes(std::vector<LidarRoute> routes) {
    routes_ = std::move(routes);
    router_ = LidarRouter(routes_);
  }

  [[nodiscard]] Strangers strangers(std::size_t lidar) const {
    return {lidars_[lidar].stranger_packets, lidars_[lidar].last_stranger};
  }

  void Run(const Deliver& deliver) {
    for (LidarSocket& socket : sockets_) Watch(socket, deliver);
    for (; !io_.stopped(); ++pulse_) io_.run_for(kPulsePeriod);
  }

  [[nodiscard]] std::uint64_t pulse() const { return pulse_; }

  void Stop() { io_.stop(); }

 private:
  struct Tally {
    std::uint64_t datagrams = 0;
    std::uint64_t socket_drops = 0;
    std::atomic<std::uint64_t> stranger_packets = 0;
    std::atomic<std::uint32_t> last_stranger = 0;
  };

  void Watch(LidarSocket& socket, const Deliver& deliver) {
    socket.WhenReadable([this, &socket, &deliver](const boost::system::error_code& /*error*/) {
      ReadAll(deliver);
      Watch(socket, deliver);
    });
  }

  void ReadAll(const Deliver& deliver) {
    batch_.clear();
    bool more_waits = false;
    for (std::size_t socket = 0; socket < sockets_.size(); ++socket) {
      const std::span<ReceivedDatagram> datagrams = sockets_[socket].Read();
      for (ReceivedDatagram& datagram : datagrams) Route(socket, datagram);
      more_waits |= datagrams.size() == kDatagramsPerRead;
    }
    for (std::size_t lidar = 0; lidar < routes_.size(); ++lidar) {
      lidars_[lidar].last_stranger = router_.strangers(lidar).last_address;
      lidars_[lidar].stranger_packets = router_.strangers(lidar).packets;
    }
    if (batch_.empty()) return;
    std::ranges::sort(batch_, {}, [](const ReceivedDatagram* datagram) {
      return std::tuple(datagram->arrival, datagram->lidar, datagram->number);
    });
    // A lidar may have two ports, so its datagrams are numbered only now that they are in order.
    for (ReceivedDatagram* datagram : batch_) datagram->number = lidars_[datagram->lidar].datagrams++;
    const Instant rest_until = deliver(batch_);
    // Not an Asio timer: while it waited for one, Asio would still be woken by every packet.
    if (!more_waits) std::this_thread::sleep_until(rest_until);
  }

  void Route(std::size_t socket, ReceivedDatagram& datagram) {
    const auto lidar = router_.Route(socket, datagram.sender, datagram.payload, datagram.arrival);
    if (!lidar) return;
    if (socket == routes_[*lidar].port) lidars_[*lidar].socket_drops = datagram.socket_drops;
    datagram.lidar = *lidar;
    datagram.number = batch_.size();
    datagram.socket_drops = lidars_[*lidar].socket_drops;
    batch_.push_back(&datagram);
  }

  boost::asio::io_context io_{1};
  std::deque<LidarSocket> sockets_;
  std::vector<LidarRoute> routes_;
  LidarRouter router_{routes_};
  std::array<Tally, kMaxLidars> lidars_;
  std::vector<ReceivedDatagram*> batch_;
  std::atomic<std::uint64_t> pulse_ = 0;
};

Receiver::Receiver(std::span<const LidarInlet> inlets) : sockets_(std::make_unique<Sockets>()) {
  std::vector<LidarRoute> routes;
  for (const LidarInlet& inlet : inlets) {
    const auto earlier = inlets.first(routes.size());
    const auto sharer =
        std::ranges::find_if(earlier, [&](const LidarInlet& other) { return inlet.SharesPortWith(other); });
    const std::size_t socket =
        sharer == earlier.end() ? sockets_->Open(inlet.listen) : routes[sharer - earlier.begin()].port;
    routes.push_back({socket, inlet.sender});
    ports_.push_back(sockets_->Port(socket));
    ports_.back().sender = inlet.sender;
    if (ports_.back().lacks_address) {
      notes_.push_back(fmt::format(
          "no interface has the address {} yet; if it is the sensor's own, listen on 0.0.0.0 instead",
          inlet.listen.host));
    }
  }
  sockets_->SetRoutes(std::move(routes));
  OpenPositionPorts(inlets);
}

void Receiver::OpenPositionPorts(std::span<const LidarInlet> inlets) {
  std::vector<ListenAddress> heard;
  heard.reserve(2 * inlets.size());
  for (const BoundPort& port : ports_) heard.push_back(port.address);
  for (const LidarInlet& inlet : inlets) {
    const std::optional<std::uint16_t> port = inlet.position_port;
    if (!port || std::ranges::count(heard, ListenAddress{inlet.listen.host, *port}) != 0) continue;
    const ListenAddress bound = sockets_->Port(sockets_->Open({inlet.listen.host, *port})).address;
    heard.push_back(bound);
    notes_.push_back(fmt::format("position packets are heard on UDP {}:{}", bound.host, bound.port));
  }
}

Receiver::~Receiver() = default;

void Receiver::Run(const Deliver& deliver) { sockets_->Run(deliver); }

Strangers Receiver::strangers(std::size_t lidar) const { return sockets_->strangers(lidar); }

std::uint64_t Receiver::pulse() const { return sockets_->pulse(); }

void Receiver::Stop() { sockets_->Stop(); }

}  // namespace lookout
