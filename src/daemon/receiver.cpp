#include "daemon/receiver.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <cstring>
#include <deque>
#include <optional>
#include <thread>
#include <tuple>

#include "base/input_error.hpp"
#include "daemon/clock.hpp"

namespace lookout {
namespace {

using boost::asio::ip::udp;

constexpr std::size_t kDatagramsPerRead = 64;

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

// One lidar's port. Asio's own reads return neither stamps nor drop counts, so it only waits.
class LidarSocket {
 public:
  LidarSocket(boost::asio::io_context& io, std::size_t lidar, const ListenAddress& address)
      : socket_(io, udp::v4()) {
    // Where one of these is refused, as under emulation, the time of reading and no count have to do.
    TrySet(SO_TIMESTAMPNS, 1);
    TrySet(SO_RXQ_OVFL, 1);
    if (!TrySet(SO_RCVBUFFORCE, Receiver::kWantedBufferBytes))
      TrySet(SO_RCVBUF, Receiver::kWantedBufferBytes);

    boost::system::error_code error;
    if (socket_.bind({boost::asio::ip::make_address_v4(address.host), address.port}, error)) {
      throw InputError(
          fmt::format("cannot listen on UDP {}:{}: {}", address.host, address.port, error.message()));
    }
    for (std::size_t i = 0; i < kDatagramsPerRead; ++i) {
      datagrams_[i].lidar = lidar;
      buffers_[i] = {datagrams_[i].bytes.data(), datagrams_[i].bytes.size()};
      messages_[i].msg_hdr.msg_iov = &buffers_[i];
      messages_[i].msg_hdr.msg_iovlen = 1;
      messages_[i].msg_hdr.msg_control = &controls_[i];
    }
  }

  [[nodiscard]] BoundPort Port() const {
    udp::socket::receive_buffer_size buffer;
    socket_.get_option(buffer);
    const udp::endpoint bound = socket_.local_endpoint();
    return {{bound.address().to_string(), bound.port()}, buffer.value()};
  }

  template <typename Handler>
  void WhenReadable(Handler handler) {
    socket_.async_wait(udp::socket::wait_read, std::move(handler));
  }

  // What has arrived, valid until the next call.
  std::span<const ReceivedDatagram> Read() {
    for (mmsghdr& message : messages_) message.msg_hdr.msg_controllen = sizeof(Control);
    const int count =
        recvmmsg(socket_.native_handle(), messages_.data(), messages_.size(), MSG_DONTWAIT, nullptr);
    if (count <= 0) return {};

    const Duration unix_offset = UnixOffset();
    const Instant now = Now();
    for (int i = 0; i < count; ++i) {
      msghdr& message = messages_[i].msg_hdr;
      Instant stamped = now;
      if (const auto stamp = ControlValue<timespec>(message, SCM_TIMESTAMPNS)) {
        stamped = Instant(std::chrono::seconds(stamp->tv_sec) + Duration(stamp->tv_nsec) - unix_offset);
      }
      // The stamp is on the wall clock, which may have been stepped since.
      last_arrival_ = std::clamp(stamped, last_arrival_, now);
      if (const auto drops = ControlValue<std::uint32_t>(message, SO_RXQ_OVFL)) {
        drops_ += *drops - static_cast<std::uint32_t>(drops_);  // The kernel's count wraps.
      }
      ReceivedDatagram& datagram = datagrams_[i];
      datagram.number = read_++;
      datagram.socket_drops = drops_;
      datagram.arrival = last_arrival_;
      datagram.size = messages_[i].msg_len;
    }
    return std::span(datagrams_).first(count);
  }

 private:
  struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(std::uint32_t))> bytes;
  };

  bool TrySet(int option, int value) {
    return setsockopt(socket_.native_handle(), SOL_SOCKET, option, &value, sizeof value) == 0;
  }

  udp::socket socket_;
  std::array<ReceivedDatagram, kDatagramsPerRead> datagrams_{};
  std::array<iovec, kDatagramsPerRead> buffers_{};
  std::array<Control, kDatagramsPerRead> controls_{};
  std::array<mmsghdr, kDatagramsPerRead> messages_{};
  Instant last_arrival_ = Now();
  std::uint64_t read_ = 0;
  std::uint64_t drops_ = 0;
};

class Receiver::Sockets {
 public:
  BoundPort Open(const ListenAddress& address) {
    const LidarSocket& socket = sockets_.emplace_back(io_, sockets_.size(), address);
    batch_.reserve(sockets_.size() * kDatagramsPerRead);
    return socket.Port();
  }

  void Run(const Deliver& deliver) {
    for (LidarSocket& socket : sockets_) Watch(socket, deliver);
    io_.run();
  }

  void Stop() { io_.stop(); }

 private:
  void Watch(LidarSocket& socket, const Deliver& deliver) {
    socket.WhenReadable([this, &socket, &deliver](const boost::system::error_code& /*error*/) {
      ReadAll(deliver);
      Watch(socket, deliver);
    });
  }

  void ReadAll(const Deliver& deliver) {
    batch_.clear();
    bool more_waits = false;
    for (LidarSocket& socket : sockets_) {
      const std::span<const ReceivedDatagram> datagrams = socket.Read();
      for (const ReceivedDatagram& datagram : datagrams) batch_.push_back(&datagram);
      more_waits |= datagrams.size() == kDatagramsPerRead;
    }
    if (batch_.empty()) return;
    std::ranges::sort(batch_, {}, [](const ReceivedDatagram* datagram) {
      return std::tuple(datagram->arrival, datagram->lidar, datagram->number);
    });
    const Instant rest_until = deliver(batch_);
    // Not an Asio timer: while it waited for one, Asio would still be woken by every packet.
    if (!more_waits) std::this_thread::sleep_until(rest_until);
  }

  boost::asio::io_context io_{1};
  std::deque<LidarSocket> sockets_;
  std::vector<const ReceivedDatagram*> batch_;
};

Receiver::Receiver(std::span<const ListenAddress> addresses) : sockets_(std::make_unique<Sockets>()) {
  for (const ListenAddress& address : addresses) ports_.push_back(sockets_->Open(address));
}

Receiver::~Receiver() = default;

void Receiver::Run(const Deliver& deliver) { sockets_->Run(deliver); }

void Receiver::Stop() { sockets_->Stop(); }

}  // namespace lookout
